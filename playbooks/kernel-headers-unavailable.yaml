cause: kernel-headers-unavailable
link: driver
summary: The driver container finds no headers for the running kernel.
what: It compiles the driver for the node's kernel, whose packages are not in the repositories that it uses. Old, third-party and custom kernels do this.
look_alikes: With unreachable repositories it finds no packages at all, and says so first.
prevent: Run a kernel that the distribution's repositories still carry.
rules:
  - {when: [no-kernel-packages], confidence: likely}
in_text: {no-kernel-packages: 7}
show: [operating-system]
explains: [driver-upgrade-failed, runtime, toolkit, plugin, validator, workloads]
next_steps:
  - do: The node runs {operating-system}. Move it to a current stock kernel, or give the operator a repository with these headers through `driver.repoConfig`.
