# Messages that more than one cause produces.
# An error of NVML or CUDA comes as its text, its constant or a binding's class, depending on who prints it.
no-library:
  in: [plugin]
  match:
    - Incompatible (?:strategy|platform) detected
    - Detected non-NVML platform
    - ERROR_LIBRARY_NOT_FOUND
    - could not load NVML library
    - invalid device discovery strategy
    - only supported (?:on NVML-based systems|with NVML)
plugin-idle:
  in: [plugin]
  match: No devices found\. Waiting indefinitely
no-handler:
  in: [containers]
  match:
    - no runtime for \\?"nvidia[\w-]*\\?" is configured
    - failed to find runtime handler nvidia
    - RuntimeHandler \\?"nvidia[\w-]*\\?" not supported
    - (?i:unknown (?:or invalid )?runtime (?:name|specified):? nvidia)
  cleared_by: 'Started container|Container started'
hook-finds-no-library:
  in: [containers]
  match: "initialization error: (?:load library failed|change root failed)"
driver-not-answering:
  in: [containers, plugin, validator, nvidia-smi]
  match:
    - "(?i:(?:nvml error|initialize NVML|nvml init failed): driver not loaded)"
    - ERROR_DRIVER_NOT_LOADED|NVMLError_DriverNotLoaded
    - couldn't communicate with the NVIDIA driver
    - "initialization error: (?:driver error: (?:failed to process request|timed out)|cuda error: no cuda-capable)"
nvml-denied:
  in: [plugin]
  match: "(?i:(?:failed to initialize NVML|nvml init failed): (?:Unknown Error|ERROR_UNKNOWN))"
workload-denied:
  in: [workloads]
  match: "Failed to initialize NVML: Unknown Error"
nvml-forbidden:
  in: [plugin, workloads, validator]
  match: "(?i:(?:initialize NVML|nvml init failed|nvml error): (?:Insufficient Permissions|ERROR_NO_PERMISSION))|NVMLError_NoPermission"
cannot-unload:
  in: [driver]
  match:
    - Could not unload NVIDIA driver kernel modules
    - "[Ff]ailed to (?:unload driver|unload kernel module nvidia|uninstall nvidia driver components)"
    - kernel module 'nvidia[\w-]*' appears to already be loaded
    - Module nvidia\w* is in use
  cleared_by: 'Successfully uninstalled nvidia driver|Done, now waiting for signal'
local-storage:
  in: [driver]
  match: Pods with local storage
budget-refuses:
  in: [driver]
  match: violate the pod's disruption budget
unresolvable:
  in: [containers]
  match: unresolvable CDI devices nvidia\.com/gpu=
no-kernel-packages:
  in: [driver]
  match:
    - Could not resolve Linux kernel version
    - (?:Unable to find a match:|No match for argument:|No package) kernel-(?:headers|devel|core|default-devel)
    - Unable to locate package linux-(?:headers|image|modules)
    - Package 'linux-(?:headers|image|modules)\S* has no installation candidate
    - Version '\S+ for 'linux-(?:headers|image|modules)\S* was not found
    - Unable to find the kernel source tree
    - kernel headers for kernel \S+ cannot be found
  cleared_by: 'Done, now waiting for signal'
no-healthy-devices:
  in: [workloads]
  match:
    - no healthy devices present
    - requested number of devices unavailable for nvidia
    - cannot allocate unregistered device nvidia
    - OutOfnvidia\.com/
insufficient-gpus:
  in: [pasted]
  match: Insufficient nvidia\.com/
daemonset-desires-none:
  in: [pasted]
  match: device-plugin(?:-daemonset)? 0 0 0 0 0
cannot-start-cuda:
  in: [validator, workloads]
  match: (?:error code|CUDA error:|Error 802:|cudaError:?|returned 802 ->|[Cc]uda failure) '?system not yet initialized|cudaErrorSystemNotReady|CUDA_ERROR_SYSTEM_NOT_READY
device-id-unknown:
  in: [containers]
  match: "device error: (?:unknown device id|(?:GPU|MIG)-\\S+: unknown device)"
validator-finds-no-driver:
  in: [validator, toolkit]
  match:
    - failed to validate the driver, retrying
    - running command chroot with args \[/run/nvidia/driver nvidia-smi\](?:.*\s)?.*(?:command failed|failed to run command)
    - failed to locate driver libraries
    - cannot statx? '?/run/nvidia/validations/\.driver-ctr-ready
  cleared_by: 'NVIDIA-SMI \d|all validations are successful|creating symlinks under /dev/char'
no-driver-inside:
  in: [workloads]
  match:
    - nvidia-smi\W* (?:command |executable file )?not found
    - Found no NVIDIA driver on your system
    - NVIDIA Driver was not detected
    - lib(?:cuda|nvidia-ml)\.so(?:\.1)?:? cannot open shared object
    - (?:[Cc]annot load|couldn't find) lib(?:cuda|nvidia-ml|nvcuvid|nvidia-encode)\.so
    - NVML Shared Library Not Found|NVMLError_LibraryNotFound
no-device-inside:
  in: [workloads]
  match: No CUDA GPUs are available|CUDA_ERROR_NO_DEVICE|cudaErrorNoDevice|no CUDA-capable device is detected|Can't initialize NVML|NVMLError_Unknown
module-finds-no-device:
  in: [driver]
  match: "could not insert '?nvidia'?: No such device"
  cleared_by: 'Done, now waiting for signal'
smi-finds-no-device:
  in: [driver, validator, toolkit]
  match: No devices were found
  cleared_by: 'NVIDIA-SMI \d|all validations are successful'
none-allocatable:
  in: [pasted]
  match: 'Capacity:(?: \S+: \S+)* nvidia\.com/gpu: [1-9]\d*(?: \S+: \S+)* Allocatable:(?: \S+: \S+)* nvidia\.com/gpu: 0\b'
forward-compatibility-fails:
  in: [workloads, validator]
  match: forward compatibility was attempted on non supported HW|COMPAT_NOT_SUPPORTED_ON_DEVICE|cudaErrorCompatNotSupportedOnDevice
driver-insufficient:
  in: [workloads, validator]
  match: CUDA driver version is insufficient for CUDA runtime version|cudaErrorInsufficientDriver
validator-gets-no-driver:
  in: [validator]
  match: 'error validating toolkit installation: exec: \\?"nvidia-smi\\?": executable file not found'
one-gpu-unreadable:
  in: [plugin, containers, validator, workloads]
  match:
    - '(?i:(?:error getting device handle for index \S+|detection error: nvml error:) (?:unknown error|ERROR_UNKNOWN))'
    - 'Unable to determine the device handle for (?i:GPU).*Unknown Error'
