title: A healthy OKD 4.20 worker on CentOS Stream CoreOS, which has crun and no runc, with its network units.
base: okd-worker-4.14
assume: { kubelet: 1.33.5, crio: 1.33.4, runc: null, crun: "1.23" }
files:
  /usr/lib/os-release: |
    NAME="CentOS Stream CoreOS"
    ID="centos"
    VERSION_ID="10"
    PRETTY_NAME="CentOS Stream CoreOS 10.0.20251023-0"
    VARIANT_ID=coreos
  /proc/sys/kernel/osrelease: "6.12.0-142.el10.x86_64\n"
  /usr/bin/runc: null
  /etc/kubernetes/kubelet.conf: { replace: [["  CloudDualStackNodeIPs: true\n", ""]] }
  /etc/crio/crio.conf.d/00-default:
    replace: [['log_level = "info"', 'default_runtime = "crun"']]
    append: |

      [crio.runtime.runtimes.crun]
      runtime_root = "/run/crun"

      [crio.runtime.runtimes.runc]
      runtime_root = "/run/runc"

  /etc/systemd/system/kubelet-dependencies.target.requires/nodeip-configuration.service:
    link: /etc/systemd/system/nodeip-configuration.service
  /etc/systemd/system/nodeip-configuration.service: |
    [Unit]
    Before=kubelet-dependencies.target

    [Service]
    Type=oneshot
    EnvironmentFile=-/etc/default/nodeip-configuration
    ExecStart=/bin/bash -c "until podman run --net=host runtimecfg node-ip set ${NODEIP_HINT:-${KUBELET_NODEIP_HINT:-}}; do sleep 5; done"
  /etc/systemd/system/kubelet-dependencies.target.requires/ovs-configuration.service:
    link: /etc/systemd/system/ovs-configuration.service
  /etc/systemd/system/ovs-configuration.service: |
    [Unit]
    Before=kubelet-dependencies.target

    [Service]
    Type=oneshot
    ExecStart=/usr/local/bin/configure-ovs.sh
  /var/usrlocal/bin/configure-ovs.sh:
    mode: "0755"
    text: "#!/bin/bash\n[ -e /etc/nmstate/openshift/applied ] || bridge $(cat /etc/ovnk/default_bridge /etc/ovnk/extra_bridge)\n"
  /etc/systemd/system/network-online.target.wants/nmstate-configuration.service:
    link: /etc/systemd/system/nmstate-configuration.service
  /etc/systemd/system/nmstate-configuration.service: |
    [Unit]
    Before=kubelet-dependencies.target

    [Service]
    Type=oneshot
    ExecStart=/usr/local/bin/nmstate-configuration.sh
  /var/usrlocal/bin/nmstate-configuration.sh: { mode: "0755", text: "#!/bin/bash\n" }
  /etc/systemd/system/network-online.target.wants/wait-for-node-ip.service:
    link: /etc/systemd/system/wait-for-node-ip.service
  /etc/systemd/system/wait-for-node-ip.service: |
    [Unit]
    Before=kubelet-dependencies.target

    [Service]
    Type=oneshot
    ExecStart=/usr/local/bin/wait-for-node-ip.sh
  /var/usrlocal/bin/wait-for-node-ip.sh: { mode: "0755", text: "#!/bin/bash\nbind_to $(cat /run/nodeip-configuration/primary-ip)\n" }
expect: { verdict: pass, quiet: true }
