/* A libnvidia-ml.so.1 that answers from the files that kernel.py and device_rules.py keep. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define STATE "/run/lab/kernel/gpus"
#define CLIENTS "/run/lab/kernel/clients"
#define DENIED "/run/lab/device-rules/denied"
#define HUNG "/run/lab/kernel/hung"
/* A line for each process that works on a GPU: its UUID, the PID, MiB and utilisation. Tests write it. */
#define WORK "/run/lab/kernel/work"
#define MAX_GPUS 8
#define MAX_PROCESSES 16
#define MEMORY (23034ULL << 20)

enum {
    SUCCESS = 0, UNINITIALIZED = 1, INVALID_ARGUMENT = 2, NOT_SUPPORTED = 3, INSUFFICIENT_SIZE = 7,
    DRIVER_NOT_LOADED = 9, GPU_IS_LOST = 15, VERSION_MISMATCH = 18, UNKNOWN = 999,
};

typedef struct { char uuid[64], slot[16]; unsigned minor; } Gpu;
typedef struct { char legacy_id[16]; unsigned domain, bus, device, id, subsystem; char bus_id[32]; } Pci;
typedef struct { unsigned long long total, free, used; } Memory;
typedef struct { unsigned version; unsigned long long total, reserved, free, used; } MemoryV2;
typedef struct { unsigned pid; unsigned long long memory; unsigned gpu_instance, compute_instance; } Process;
typedef struct { unsigned count, percent; unsigned long long memory; Process processes[MAX_PROCESSES]; } Work;

static Gpu gpus[MAX_GPUS];
static unsigned gpu_count, init_count;
static char driver_version[32];
static int client_lock = -1;

static int exists(const char *path) { return access(path, F_OK) == 0; }

/* The library's version is the end of its file name. */
static int matches_driver(void) {
    Dl_info self;
    char path[PATH_MAX];
    return dladdr(gpus, &self) && realpath(self.dli_fname, path) && strstr(path, driver_version);
}

static int check(const Gpu *gpu) {
    if (!init_count) return UNINITIALIZED;
    if (exists(DENIED)) return UNKNOWN;
    FILE *state = fopen(STATE, "re");
    if (!state) return DRIVER_NOT_LOADED;
    char line[128];
    int result = SUCCESS;
    while (fgets(line, sizeof line, state))
        if (strstr(line, gpu->uuid) && strstr(line, " lost")) result = GPU_IS_LOST;
    fclose(state);
    return result;
}

int nvmlInit_v2(void) {
    while (exists(HUNG)) usleep(100000);
    if (init_count) { init_count++; return SUCCESS; }
    if (exists(DENIED)) return UNKNOWN;
    FILE *state = exists("/dev/nvidiactl") ? fopen(STATE, "re") : NULL;
    if (!state) return DRIVER_NOT_LOADED;
    int has_version = fscanf(state, "%31s", driver_version) == 1;
    Gpu gpu = {0};
    for (gpu_count = 0; gpu_count < MAX_GPUS && fscanf(state, "%63s %15s %*s", gpu.uuid, gpu.slot) == 2; gpu.minor++) {
        char device[32];
        snprintf(device, sizeof device, "/dev/nvidia%u", gpu.minor);
        if (exists(device)) gpus[gpu_count++] = gpu;
    }
    fclose(state);
    if (!has_version) return DRIVER_NOT_LOADED;
    if (!matches_driver()) return VERSION_MISMATCH;
    client_lock = open(CLIENTS, O_RDONLY | O_CLOEXEC);
    flock(client_lock, LOCK_SH);
    init_count = 1;
    return SUCCESS;
}

int nvmlInitWithFlags(unsigned flags) { return nvmlInit_v2(); }

int nvmlShutdown(void) {
    if (!init_count) return UNINITIALIZED;
    if (--init_count == 0) close(client_lock);
    return SUCCESS;
}

const char *nvmlErrorString(int code) {
    switch (code) {
    case SUCCESS: return "Success";
    case UNINITIALIZED: return "Uninitialized";
    case INVALID_ARGUMENT: return "Invalid Argument";
    case NOT_SUPPORTED: return "Not Supported";
    case DRIVER_NOT_LOADED: return "Driver Not Loaded";
    case GPU_IS_LOST: return "GPU is lost";
    case VERSION_MISMATCH: return "Driver/library version mismatch";
    default: return "Unknown Error";
    }
}

/* Known since initialisation, so still answered for a GPU that is lost or denied. */
#define REMEMBERED(answer) { if (!init_count) return UNINITIALIZED; answer; return SUCCESS; }
/* Asked of the GPU now. */
#define LIVE(answer) { int error = check(gpu); if (error) return error; answer; return SUCCESS; }

int nvmlSystemGetDriverVersion(char *out, unsigned size) REMEMBERED(snprintf(out, size, "%s", driver_version))
int nvmlSystemGetCudaDriverVersion(int *out) REMEMBERED(*out = atoi(driver_version) >= 570 ? 12080 : 12040)
int nvmlSystemGetCudaDriverVersion_v2(int *out) { return nvmlSystemGetCudaDriverVersion(out); }
int nvmlDeviceGetCount_v2(unsigned *out) REMEMBERED(*out = gpu_count)
int nvmlDeviceGetHandleByIndex_v2(unsigned index, Gpu **out)
    REMEMBERED(if (index >= gpu_count) return INVALID_ARGUMENT; *out = &gpus[index])
int nvmlDeviceGetUUID(Gpu *gpu, char *out, unsigned size) REMEMBERED(snprintf(out, size, "%s", gpu->uuid))
int nvmlDeviceGetName(Gpu *gpu, char *out, unsigned size) REMEMBERED(snprintf(out, size, "NVIDIA L4"))
int nvmlDeviceGetMinorNumber(Gpu *gpu, unsigned *out) REMEMBERED(*out = gpu->minor)

static void describe_pci(const Gpu *gpu, Pci *out) {
    *out = (Pci){.id = 0x27b810de};
    sscanf(gpu->slot, "%x:%x:%x", &out->domain, &out->bus, &out->device);
    snprintf(out->legacy_id, sizeof out->legacy_id, "%s", gpu->slot);
    snprintf(out->bus_id, sizeof out->bus_id, "0000%s", gpu->slot);
}

int nvmlDeviceGetPciInfo_v3(Gpu *gpu, Pci *out) REMEMBERED(describe_pci(gpu, out))

static Work work_on(const Gpu *gpu) {
    Work work = {0};
    FILE *file = fopen(WORK, "re");
    char uuid[64];
    unsigned pid, percent;
    unsigned long long mib;
    while (file && work.count < MAX_PROCESSES && fscanf(file, "%63s %u %llu %u", uuid, &pid, &mib, &percent) == 4) {
        if (strcmp(uuid, gpu->uuid)) continue;
        work.processes[work.count++] = (Process){pid, mib << 20, UINT_MAX, UINT_MAX};
        work.memory += mib << 20;
        work.percent += percent;
    }
    if (file) fclose(file);
    return work;
}

int nvmlDeviceGetComputeRunningProcesses_v3(Gpu *gpu, unsigned *count, Process *out) LIVE(
    Work work = work_on(gpu);
    unsigned room = *count;
    if ((*count = work.count) > room) return INSUFFICIENT_SIZE;
    for (unsigned each = 0; each < work.count; each++) out[each] = work.processes[each])
int nvmlDeviceGetGraphicsRunningProcesses_v3(Gpu *gpu, unsigned *count, Process *out) LIVE(*count = 0)
int nvmlDeviceGetMemoryInfo(Gpu *gpu, Memory *out)
    LIVE(*out = ((Memory){MEMORY, MEMORY - work_on(gpu).memory, work_on(gpu).memory}))
int nvmlDeviceGetMemoryInfo_v2(Gpu *gpu, MemoryV2 *out)
    LIVE(*out = ((MemoryV2){out->version, MEMORY, 0, MEMORY - work_on(gpu).memory, work_on(gpu).memory}))
int nvmlDeviceGetUtilizationRates(Gpu *gpu, unsigned out[2]) LIVE(out[0] = out[1] = work_on(gpu).percent)
int nvmlDeviceGetEnforcedPowerLimit(Gpu *gpu, unsigned *out) LIVE(*out = 72000)
/* At full load it meets its power cap. */
int nvmlDeviceGetCurrentClocksEventReasons(Gpu *gpu, unsigned long long *out) LIVE(*out = work_on(gpu).percent < 100 ? 0 : 4)
int nvmlDeviceGetTemperature(Gpu *gpu, int sensor, unsigned *out) LIVE(*out = 34 + gpu->minor)
int nvmlDeviceGetTemperatureV(Gpu *gpu, int out[3]) LIVE(out[2] = 34 + gpu->minor)
int nvmlDeviceGetPowerUsage(Gpu *gpu, unsigned *out) LIVE(*out = 16000)
int nvmlDeviceGetTotalEccErrors(Gpu *gpu, int kind, int counter, unsigned long long *out) LIVE(*out = 0)
int nvmlDeviceGetRemappedRows(Gpu *gpu, unsigned *corrected, unsigned *uncorrected, unsigned *pending, unsigned *failed)
    LIVE(*corrected = *uncorrected = *pending = *failed = 0)
int nvmlDeviceGetMigMode(Gpu *gpu, unsigned *current, unsigned *pending) LIVE(return NOT_SUPPORTED)

/* Succeeds for a lost GPU, which is how a restarted plugin comes to advertise it again. */
int nvmlDeviceRegisterEvents(Gpu *gpu, unsigned long long kinds, void *set) { return exists(DENIED) ? UNKNOWN : SUCCESS; }
