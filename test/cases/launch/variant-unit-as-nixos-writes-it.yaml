title: The programs lie in a store, and the command has an empty continuation line.
base: kubeadm-containerd-1.7
files:
  /nix/store/abc-kubernetes/bin/kubelet: { program: x86_64 }
  /nix/store/def-bash/bin/bash: { program: x86_64 }
  /nix/store/ghi-unit-script/bin/kubelet-pre-start:
    mode: "0755"
    text: |
      #!/nix/store/def-bash/bin/bash
      set -e
      rm /opt/cni/bin/* || true
      ln -fs /nix/store/x-cni/bin/* /opt/cni/bin
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    Environment="PATH=/usr/sbin:/usr/bin:/nix/store/abc-kubernetes/bin"
    ExecStartPre=/nix/store/ghi-unit-script/bin/kubelet-pre-start 
    ExecStart=
    ExecStart=/nix/store/abc-kubernetes/bin/kubelet \
      $KUBELET_KUBECONFIG_ARGS \
       \
      $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS \

    Restart=on-failure
expect: { verdict: pass }
