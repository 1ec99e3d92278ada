"""The few kinds of step that all remedies are made of. Journals store them under their class names."""

from gputui.repair.steps.files import WriteFile
from gputui.repair.steps.helm import InstallChart, UninstallChart
from gputui.repair.steps.objects import Cordon, CreateObject, DeleteCreated, PatchObject
from gputui.repair.steps.pods import AwaitDriverPodGone, AwaitPluginGone, EvictPods, RecreatePod
from gputui.repair.steps.services import ArmRevert, ControlService, DisarmRevert, RemoveSandboxes, RunCheck
from gputui.repair.steps.smoke import SmokeTest

AnyStep = (
    PatchObject
    | Cordon
    | CreateObject
    | DeleteCreated
    | RecreatePod
    | EvictPods
    | AwaitDriverPodGone
    | SmokeTest
    | WriteFile
    | RunCheck
    | ControlService
    | RemoveSandboxes
    | ArmRevert
    | DisarmRevert
    | AwaitPluginGone
    | InstallChart
    | UninstallChart
)
