apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-nvidia-device-plugin
  labels:
    helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: nvidia-device-plugin
  template:
    metadata:
      labels:
        app.kubernetes.io/name: nvidia-device-plugin
    spec:
      tolerations:
        - operator: Exists
      terminationGracePeriodSeconds: 5
      containers:
        - name: nvidia-device-plugin-ctr
          image: nvcr.io/nvidia/k8s-device-plugin:{{ .Values.image.tag }}
          env:
            - {name: NVIDIA_DRIVER_ROOT, value: /}
            {{- with .Values.deviceDiscoveryStrategy }}
            - {name: DEVICE_DISCOVERY_STRATEGY, value: {{ . }}}
            {{- end }}
          volumeMounts:
            - {name: device-plugin, mountPath: /var/lib/kubelet/device-plugins}
            - {name: driver-root, mountPath: /driver-root, readOnly: true}
      volumes:
        - {name: device-plugin, hostPath: {path: /var/lib/kubelet/device-plugins}}
        - {name: driver-root, hostPath: {path: /}}
