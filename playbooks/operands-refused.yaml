cause: operands-refused
link: plugin
summary: The API server refuses to create the stack's pods.
what: They are privileged and mount host folders, which Pod Security, a security policy, a webhook or a quota forbids.
look_alikes: No pod exists to look at. Only the DaemonSet's events tell.
prevent: Give the stack a namespace of its own, at the privileged level.
signatures:
  forbidden:
    in: [controllers]
    match:
      - is forbidden.*(?:PodSecurity|security context constraint|quota|PriorityClass|service ?account)
      - admission webhook.*denied the request
rules:
  - {when: [forbidden], confidence: confirmed}
cluster_rules:
  - {when: [stack-refused-everywhere], confidence: likely}
in_text: {forbidden: decisive}
explains: [driver, runtime, toolkit, validator, node-not-labelled]
next_steps:
  - do: For Pod Security, run `kubectl label --overwrite namespace NAMESPACE pod-security.kubernetes.io/enforce=privileged`. Otherwise, exempt the stack's service accounts from the policy or quota that the event names.
