apiVersion: v2
name: nvidia-device-plugin
description: The lab's plugin, with the values that gputui names as lasting changes
version: 0.18.0
