cause: toolkit-driver-root-wrong
link: toolkit
summary: The toolkit looks for the driver where it is not.
what: Its `root` must be / for a driver on the host, and /run/nvidia/driver for one in a container.
look_alikes: With no driver at all, the hook fails with the same words.
decided_by: Pass --via, or press o in the app, so that gputui can see where the driver is.
prevent: Restart the toolkit pod after moving between a host and a container driver.
rules:
  - {when: [hook-finds-no-library, toolkit-root-wrong], confidence: confirmed}
  - {when: [no-library, toolkit-root-wrong], unless: [plugin-works], confidence: likely}
  - {when: [hook-finds-no-library], unless: [host-seen], confidence: possible}
  - {when: [validator-gets-no-driver, toolkit-root-wrong], confidence: likely}
  - {when: [validator-gets-no-driver], unless: [host-seen, just-started, toolkit-pod-unready, driver-pod-unready], confidence: possible}
in_text: {hook-finds-no-library: 6, validator-gets-no-driver: 2}
explains: [toolkit-ldconfig-fails, plugin, validator, workloads]
remedies:
  - {id: restart-toolkit, status: recommended, when: [toolkit-from-operator], reason: The toolkit pod works the root out anew when it starts.}
  - {id: correct-toolkit-config, status: recommended, unless: [toolkit-from-operator], reason: Sets the root to where the driver is.}
