cause: vgpu-unlicensed
link: driver
summary: The vGPU has no licence, and is throttled.
what: Some minutes after it starts without a licence, a vGPU slows down, although every pod looks well.
prevent: Watch the licence's expiry, and keep the nodes' clocks right.
signatures:
  unlicensed:
    in: [nvidia-smi]
    match: "License Status : Unlicensed"
  licensed:
    in: [nvidia-smi]
    match: "License Status : Licensed"
  refused:
    in: [journal, driver]
    match: Failed to acquire(?:/renew)? license|Valid GRID license not found
  acquired:
    in: [journal, driver]
    match: License (?:acquired|renewed) successfully
rules:
  - {when: [unlicensed], confidence: confirmed, severity: warning}
  - {when: [refused], unless: [licensed, acquired], confidence: likely, severity: warning}
in_text: {unlicensed: decisive, refused: decisive}
show: [refused]
next_steps:
  - do: Check the client token in /etc/nvidia/ClientConfigToken, FeatureType in gridd.conf, and the way to the licence server. With the operator, they come from `driver.licensingConfig`.
