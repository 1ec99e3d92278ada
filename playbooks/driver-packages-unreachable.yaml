cause: driver-packages-unreachable
link: driver
summary: The driver container cannot get packages from its repositories.
what: It downloads compilers and kernel headers at every start, so a lost route, proxy or entitlement shows at the next reboot.
look_alikes: Where only the kernel's own packages are missing, the repositories work and the kernel is the cause.
prevent: Use a local mirror, or precompiled driver images.
signatures:
  unreachable:
    in: [driver]
    match:
      - "[EW]: (?:Failed to fetch|The repository '.*(?:not signed|Release file))"
      - ^\S*\s*Err:\d+ https?://
      - Failed to (?:download metadata for repo|update package cache|synchronize cache)
      - failed to (?:reach RHEL package repositories|update the dnf metadata cache)
      - RHEL entitlement may be improperly deployed
      - Temporary failure resolving '|Cannot find a valid baseurl|Unknown repo.? '?rhocp
      - Unable to fetch some archives
      - NO_PUBKEY
      - Errors during downloading metadata for repository|Could not retrieve mirrorlist
      - 'E: Release file for \S+ is (?:not valid yet|expired)'
      - Valid metadata not found at specified URL
    cleared_by: 'Done, now waiting for signal'
  not-entitled:
    in: [pasted]
    match: 'Unable to find a match: elfutils'
  stops-at-update:
    in: [driver]
    match: 'Updating the package cache\.\.\.\S?(?:\n\+.*)*\s*\z'
rules:
  - {when: [unreachable, stack-pod-failing], confidence: confirmed}
  # Behind a firewall that drops packets, the package manager waits in silence.
  - {when: [stops-at-update], unless: [just-started], confidence: possible}
  - {when: [stops-at-update, driver-pod-failing], confidence: possible}
in_text: {unreachable: decisive, no-kernel-packages: 6, not-entitled: 8}
explains: [kernel-headers-unavailable, driver-upgrade-failed, runtime, toolkit, plugin, validator, workloads]
next_steps:
  - do: Check DNS and the way out from a pod. Set HTTPS_PROXY in `driver.env`, or name a mirror in `driver.repoConfig`. A 404 means that the image's package lists are stale; use a newer driver image.
