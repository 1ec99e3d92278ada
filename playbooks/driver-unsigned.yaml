cause: driver-unsigned
link: driver
summary: Secure Boot or kernel lockdown rejects the driver's module.
what: The kernel loads only signed modules, and this one has no signature that it trusts.
look_alikes: '"module verification failed ... tainting kernel" is harmless: that module did load.'
prevent: Use precompiled, signed drivers on machines with Secure Boot.
signatures:
  rejected:
    in: [driver, kernel, installer]
    match:
      - (?:Kernel module load error|could not insert 'nvidia\w*'|nvidia\.ko\S*):? (?:Key was rejected|Required key not available|Operation not permitted)
      - unsigned module loading is restricted
      - Loading of (?:unsigned module|module with unavailable key) is rejected
rules:
  - {when: [rejected], unless: [driver-loaded, gpus-on-offer], confidence: confirmed}
in_text: {rejected: decisive, driver-not-answering: 4}
unless: [driver-loaded]
explains: [driver-missing, driver-upgrade-failed, runtime, toolkit, plugin, validator, workloads]
next_steps:
  - do: Check with `mokutil --sb-state`. Turn Secure Boot off, or enrol a key with `mokutil --import` and sign the module.
  - {when: [debian-family], do: "Ubuntu's linux-modules-nvidia packages and the operator's `driver.usePrecompiled=true` images are signed."}
