cause: operand-image-unavailable
link: plugin
summary: One of the stack's images cannot be pulled.
what: The tag does not exist, or the node cannot reach the registry or log in to it.
look_alikes: A driver image that is "not found" was never published for the node's OS.
prevent: Mirror the images, and check a new tag on one node first.
signatures:
  pull-fails:
    in: [operands, driver]
    match: (?:Back-off pulling|Failed to pull) image \\?"\S*(?:k8s-|gpu-|container-toolkit|dcgm|/driver|validator)|(?:nvidia|gpu-feature)\S+ \d+/\d+ (?:Init:)?(?:ErrImagePull|ImagePullBackOff)|^(?:ErrImagePull|ImagePullBackOff|InvalidImageName|ErrImageNeverPull)\b
  unreachable:
    in: [operands, driver]
    match: pull.*(?:dial tcp|[Uu]nauthorized|403 Forbidden|x509|no such host|timeout|429 Too Many)
rules:
  - {when: [pull-fails, unreachable], confidence: confirmed}
  - {when: [pull-fails, driver-pod-unready], confidence: possible}
  - {when: [pull-fails, gpus-on-offer], confidence: confirmed, severity: warning}
  - {when: [pull-fails], confidence: confirmed}
in_text: {pull-fails + unreachable: 9, pull-fails: 7}
explains: [driver-image-missing, runtime-not-configured, driver, toolkit, validator]
next_steps:
  - do: On the node, try the image with `crictl pull`. Correct its tag, the pull secret or the proxy.
