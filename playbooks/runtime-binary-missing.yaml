cause: runtime-binary-missing
link: runtime
summary: The engine is set to use an NVIDIA runtime that is not installed.
what: The config names a binary that does not exist. Where that runtime is the default, no pod can start.
prevent: Ship the toolkit in the same image as the config, and remove both together.
signatures:
  no-binary:
    in: [containers]
    match:
      - nvidia-container-(?:runtime|toolkit)[\w.-]*\W+ (?:no such file or directory|executable file not found)
      - no runtime binary found from candidate list
rules:
  - {when: [no-binary], unless: [toolkit-pod-unready, driver-work-advancing], confidence: confirmed}
  - {when: [no-binary], unless: [just-started], confidence: confirmed}
in_text: {no-binary: decisive}
show: [nvidia-binary-absent]
explains: [node-not-ready, toolkit, plugin, validator, workloads]
next_steps:
  - {when: [debian-family], do: "From NVIDIA's repository, `apt-get install nvidia-container-toolkit`."}
  - {when: [rhel-family], do: "From NVIDIA's repository, `dnf install nvidia-container-toolkit`."}
  - do: Or correct the binary's path in {engine-config}, and run `systemctl restart {engine-service}`.
