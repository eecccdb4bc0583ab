kubelet unit is masked: mv $UNIT /usr/lib/systemd/system/; systemctl mask kubelet
containerd unit is masked: systemctl mask containerd
drop-in adds a second ExecStart: service kubelet "ExecStart=/usr/local/bin/kubelet $KUBELET_ARGS"
drop-in only clears ExecStart: service kubelet ExecStart=
drop-in lacks its section header: file $UNIT.d/20-change.conf ExecStart=/missing/kubelet
broken drop-in is not named .conf: file $UNIT.d/20-change.conf.bak '[Service]' ExecStart= ExecStart=/missing/kubelet
broken drop-in is overridden by name: |
  file /usr/lib/systemd/system/kubelet.service.d/20-change.conf '[Service]' ExecStart= ExecStart=/missing/kubelet
  service kubelet Nice=1
unit has CRLF: crlf $UNIT
unit has an unknown key: service kubelet RestartSecs=5
required environment file is missing: service kubelet EnvironmentFile=/etc/sysconfig/kubelet
optional environment file is missing: service kubelet EnvironmentFile=-/etc/sysconfig/kubelet
containerd's environment file is missing: service containerd EnvironmentFile=/etc/containerd/proxy.env
working directory is missing: service kubelet WorkingDirectory=/srv/kubelet
optional working directory is missing: service kubelet WorkingDirectory=-/srv/kubelet
ExecStartPre is missing: service kubelet ExecStartPre=/usr/local/bin/prepare-node
optional ExecStartPre is missing: service kubelet ExecStartPre=-/usr/local/bin/prepare-node
required unit does not exist: file $UNIT.d/20-change.conf '[Unit]' Requires=crio.service After=crio.service
wanted unit does not exist: file $UNIT.d/20-change.conf '[Unit]' Wants=crio.service After=crio.service
unit's user does not exist: service kubelet User=kube
environment file has CRLF: flags --max-pods=50; crlf $ENV_FILE
environment file has CRLF after a backslash: file $ENV_FILE 'KUBELET_EXTRA_ARGS="--v=0 \' '--max-pods=50"'; crlf $ENV_FILE
environment file has a trailing comment: "flags '--max-pods=50 # for the small nodes'"
environment file exports a bad flag: file $ENV_FILE 'export KUBELET_EXTRA_ARGS=--no-such-flag'
environment file overrides a bad flag: service kubelet Environment=KUBELET_EXTRA_ARGS=--no-such-flag; flags --max-pods=50
braces keep two flags in one word: |
  flags --max-pods=50 --v=1
  service kubelet ExecStart= "ExecStart=/usr/local/bin/kubelet --config=$CONFIG \$KUBELET_RUNTIME_ARGS \${KUBELET_EXTRA_ARGS}"
unquoted Environment drops a bad flag: service kubelet 'Environment=KUBELET_EXTRA_ARGS=--v=1 --no-such-flag'
unit's group does not exist: service kubelet Group=kube
unit's group is a number: service kubelet Group=4711
unit is a oneshot: service kubelet Type=oneshot Restart=always
unit hides the kernel's log: service kubelet ProtectKernelLogs=yes
unit has private devices: service kubelet PrivateDevices=yes
unit protects the whole system: service kubelet ProtectSystem=strict
unit protects /usr: service kubelet ProtectSystem=yes
unit protects the cgroups: service kubelet ProtectControlGroups=yes
writable path is missing: service kubelet ReadWritePaths=/srv/gone
optional writable path is missing: service kubelet ReadWritePaths=-/srv/gone
condition forbids a file that exists: file /etc/maintenance; file $UNIT.d/20-change.conf '[Unit]' 'ConditionPathExists=!/etc/maintenance'
required mount does not exist: file /etc/fstab; file $UNIT.d/20-change.conf '[Unit]' Requires=srv-gone.mount After=srv-gone.mount
config is found through StateDirectory: service kubelet StateDirectory=kubelet ExecStart= 'ExecStart=/usr/local/bin/kubelet --config=${STATE_DIRECTORY}/config.yaml $KUBELET_RUNTIME_ARGS'
helper unit removes a damaged checkpoint: |
  file /var/lib/kubelet/cpu_manager_state '{'
  file /etc/systemd/system/clean.service '[Service]' Type=oneshot 'ExecStart=/bin/rm -f /var/lib/kubelet/cpu_manager_state'
  file $UNIT.d/20-change.conf '[Unit]' Wants=clean.service After=clean.service
conflicting unit holds the port: listen TCP-LISTEN:10250; file $UNIT.d/20-change.conf '[Unit]' Conflicts=lab-listener.service After=lab-listener.service
lock file's folder is missing: flags --lock-file=/srv/gone/kubelet.lock
credential providers' config is bad YAML: |
  file /etc/providers.yaml 'apiVersion: kubelet.config.k8s.io/v1' 'kind: CredentialProviderConfig' 'providers:' '- matchImages: [*.example.test]'
  flags --image-credential-provider-config=/etc/providers.yaml --image-credential-provider-bin-dir=/usr/bin
required service lacks its program: |
  file /etc/systemd/system/prepare.service '[Service]' Type=oneshot ExecStart=/srv/gone/prepare
  file $UNIT.d/20-change.conf '[Unit]' Requires=prepare.service After=prepare.service
required simple service lacks its program: |
  file /etc/systemd/system/prepare.service '[Service]' ExecStart=/srv/gone/prepare
  file $UNIT.d/20-change.conf '[Unit]' Requires=prepare.service After=prepare.service
command after the start is missing: service kubelet ExecStartPost=/srv/gone/announce
script behind a shell is missing: service kubelet 'ExecStartPre=/bin/bash /srv/gone/prepare.sh'
login plugin lacks interactiveMode: |
  certificate /run/unused.pem 1; flags --kubeconfig=$KUBECONFIG_FILE
  kubeconfig $KUBECONFIG_FILE 'exec: {apiVersion: client.authentication.k8s.io/v1, command: /bin/true}'
login plugin is of v1alpha1: |
  certificate /run/unused.pem 1; flags --kubeconfig=$KUBECONFIG_FILE
  kubeconfig $KUBECONFIG_FILE 'exec: {apiVersion: client.authentication.k8s.io/v1alpha1, command: /bin/true}'
login plugin is missing: |
  certificate /run/unused.pem 1; flags --kubeconfig=$KUBECONFIG_FILE
  kubeconfig $KUBECONFIG_FILE 'exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: /srv/gone/login}'
