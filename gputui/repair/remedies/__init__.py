"""Every remedy, by its public id."""

from gputui.repair.remedies.base import Remedy
from gputui.repair.remedies.cdi import RegenerateCdi
from gputui.repair.remedies.cordons import DrainNode, QuarantineNode
from gputui.repair.remedies.device_access import ProtectDeviceAccess, UseRunc
from gputui.repair.remedies.discovery import PinPluginVersion, SetDiscoveryStrategy, SetRuntimeClass
from gputui.repair.remedies.driver_container import DisableDriverContainer
from gputui.repair.remedies.engine import ConfigureRuntime
from gputui.repair.remedies.engine_settings import LoadDropIn, MatchCgroupDriver
from gputui.repair.remedies.host_settings import CorrectToolkitConfig, CreateDevCharLinks, StartFabricManager
from gputui.repair.remedies.operands import PointToolkitAtContainerd, RestartToolkit, RetryDriverUpgrade
from gputui.repair.remedies.restarts import RestartPlugin, RestartValidator
from gputui.repair.remedies.scheduling import CreateRuntimeClass, LabelNode, TolerateTaint, UnpauseOperands
from gputui.repair.remedies.setup.remedy import SetUpNode
from gputui.repair.remedies.workloads import RaisePluginMemory, RecreateWorkloads

REMEDIES: dict[str, Remedy] = {
    remedy.id: remedy()
    for remedy in (
        RestartPlugin,
        RestartValidator,
        RegenerateCdi,
        SetDiscoveryStrategy,
        PinPluginVersion,
        SetRuntimeClass,
        ConfigureRuntime,
        LoadDropIn,
        MatchCgroupDriver,
        ProtectDeviceAccess,
        UseRunc,
        DisableDriverContainer,
        DrainNode,
        QuarantineNode,
        RecreateWorkloads,
        LabelNode,
        TolerateTaint,
        UnpauseOperands,
        CreateRuntimeClass,
        RestartToolkit,
        PointToolkitAtContainerd,
        RetryDriverUpgrade,
        RaisePluginMemory,
        CorrectToolkitConfig,
        StartFabricManager,
        CreateDevCharLinks,
        SetUpNode,
    )
}
