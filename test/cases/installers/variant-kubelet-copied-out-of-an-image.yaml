title: A container with a mounted directory puts the kubelet in place.
base: kubeadm-containerd-1.7
files:
  /usr/bin/podman: { program: x86_64 }
  /opt/bin: { dir: true }
  /usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf:
    replace:
      - - ExecStart=/usr/bin/kubelet $
        - |-
          ExecStartPre=/usr/bin/podman run --rm -v /opt/bin:/out registry.example/kubelet:v1.29.4 cp /kubelet /out/
          ExecStart=/opt/bin/kubelet $
expect: { verdict: pass }
