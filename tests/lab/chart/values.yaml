image:
  tag: v0.18.0
deviceDiscoveryStrategy: null
