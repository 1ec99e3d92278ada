cause: plugin-duplicate
link: plugin
summary: Two device plugins serve this node's GPUs.
what: Each takes the other's socket and registration, so the GPU count and the sharing settings change with whichever started last.
prevent: Remove the standalone or cloud plugin before you install the operator.
signatures:
  already-connected:
    in: [pasted]
    match: device plugin already connected.*nvidia
rules:
  - {when: [two-plugins, gpus-not-on-offer], confidence: confirmed}
  - {when: [two-plugins], confidence: confirmed, severity: warning}
in_text: {already-connected: 7}
explains: [plugin-cannot-register]
next_steps:
  - do: Uninstall one of {two-plugins}, then restart the other.
