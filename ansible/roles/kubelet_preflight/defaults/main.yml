# The binary on the control machine. It makes the summary, and goes to every node that has no entry below.
kubelet_preflight_binary: "{{ role_path }}/../../../dist/kubelet-preflight"
# Other builds, by what `uname -m` prints, as in {aarch64: /srv/kubelet-preflight-arm64}.
kubelet_preflight_binaries: {}
# Where the role keeps its copy on each node. It must allow programs to run.
kubelet_preflight_stage_dir: /opt/kubelet-preflight

# Also install the gate, and manage /etc/kubelet-preflight/config.yaml.
kubelet_preflight_install: false
kubelet_preflight_mode: report

# kubespray's own variable, where the inventory has it.
kubelet_preflight_bin_dir: "{{ bin_dir | default('') }}"
# Keys of the agent's config, as in {skip: [swap]}.
kubelet_preflight_config: {}
# More options for `check`, as in [--assume, kubelet=1.35.0].
kubelet_preflight_args: []

# On the control machine.
kubelet_preflight_reports_dir: "{{ lookup('env', 'PWD') | default(playbook_dir, true) }}/kubelet-preflight-reports"
# Whether a failed check fails the play.
kubelet_preflight_fail: true
