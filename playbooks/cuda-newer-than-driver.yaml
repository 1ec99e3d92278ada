cause: cuda-newer-than-driver
link: workloads
summary: An image needs a newer driver than the node has.
what: Each driver supports CUDA up to some version. Only data-centre GPUs can go beyond it, with the compatibility package.
look_alikes: A container that got no driver at all also says that the driver's version is insufficient.
prevent: Schedule on the node's nvidia.com/cuda.runtime labels, or upgrade drivers before images.
signatures:
  too-new:
    in: [workloads, validator]
    match:
      - "unsatisfied condition: cuda ?>="
      - NVIDIA driver on your system is too old
      - compatibility mode is UNAVAILABLE
      - PTX was compiled with an unsupported toolchain|UNSUPPORTED_PTX_VERSION|cudaErrorUnsupportedPtxVersion
      - Driver does not support the required nvenc API version
rules:
  - {when: [too-new], confidence: confirmed}
  - {when: [forward-compatibility-fails], confidence: confirmed}
  - {when: [driver-insufficient], unless: [failing-workloads-lack-class], confidence: likely}
  - {when: [driver-insufficient], confidence: possible}
in_text: {too-new: decisive, forward-compatibility-fails: 8, driver-insufficient: 7}
show: [driver-version]
explains: [validator]
next_steps:
  - do: The node's driver is {driver-version}. Upgrade it, or use an image built for an older CUDA.
