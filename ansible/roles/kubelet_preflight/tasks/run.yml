- name: Run the checks
  ansible.builtin.command:
    argv: >-
      {{ [kubelet_preflight_stage_dir ~ '/kubelet-preflight', 'check']
         + (['--bin-dir', kubelet_preflight_bin_dir] if kubelet_preflight_bin_dir else [])
         + (['--config', kubelet_preflight_stage_dir ~ '/config.yaml'] if kubelet_preflight_config else [])
         + kubelet_preflight_args + ['--format', 'json'] }}
  become: true
  register: kubelet_preflight_run
  changed_when: false
  # A program that cannot load also ends with status 1, but prints no report.
  failed_when: kubelet_preflight_run.rc not in [0, 1] or not kubelet_preflight_run.stdout
