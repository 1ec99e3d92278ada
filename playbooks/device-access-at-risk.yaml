cause: device-access-at-risk
link: toolkit
summary: The GPUs work now, but a systemd reload can take them from running containers.
what: >-
  The toolkit's legacy hook lets a container open the GPUs without telling systemd, so anything that applies
  the declared rules again revokes the access. Package installs and `systemctl enable` reload systemd.
look_alikes: Once it has happened, the cause is device-access-lost.
prevent: Use toolkit 1.18.1 or later, or pass device specs from a privileged plugin, and runc 1.1.7 or later.
rules:
  - {when: [devices-undeclared, plugin-works], unless: [crun-with-legacy-hook], confidence: likely, severity: info}
  - {when: [runc-needs-links, plugin-works], confidence: likely, severity: info}
unless: [workloads-cut-off]
show: [runc-needs-links]
remedies:
  - {id: protect-device-access, status: recommended, when: [devices-undeclared], reason: New containers then keep their GPUs through a reload.}
  - {id: create-dev-char-links, status: recommended, when: [runc-needs-links], reason: This runc keeps declared devices only if they are linked there.}
