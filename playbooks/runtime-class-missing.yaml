cause: runtime-class-missing
link: runtime
summary: Pods name a RuntimeClass that does not exist, so they cannot be created.
what: The API server rejects such pods, so none is Pending. Only their controllers' events show it.
look_alikes: '"no runtime for nvidia is configured" means the opposite: the class exists and the engine lacks the runtime.'
prevent: Keep the RuntimeClass with the manifests or the webhook that name it.
signatures:
  no-class:
    in: [controllers]
    match: RuntimeClass\S* \\?"nvidia[\w.-]*\\?" not found
rules:
  - {when: [no-class], unless: [nvidia-class-exists], confidence: confirmed}
cluster_rules:
  - {when: [pods-name-absent-class], confidence: confirmed}
in_text: {no-class: decisive}
explains: [operands-refused, plugin, validator]
remedies:
  - {id: create-runtime-class, status: recommended, reason: Creates the class that the pods name.}
