- name: Refuse a mistyped mode
  ansible.builtin.fail:
    msg: kubelet_preflight_mode must be report or enforce.
  when: kubelet_preflight_mode not in ['report', 'enforce']

- name: Install as root
  become: true
  block:
    - name: Make the config's folder
      ansible.builtin.file:
        path: /etc/kubelet-preflight
        state: directory
        owner: root
        mode: "0755"

    - name: Write the gate's config
      ansible.builtin.copy:
        content: |
          # Written by the Ansible role kubelet_preflight.
          {{ {'mode': kubelet_preflight_mode, 'bin_dir': kubelet_preflight_bin_dir or none} | combine(kubelet_preflight_config) | to_nice_yaml }}
        dest: /etc/kubelet-preflight/config.yaml
        owner: root
        mode: "0644"
        backup: true

    - name: Install the binary and the units
      ansible.builtin.command:
        argv: ["{{ kubelet_preflight_stage_dir }}/kubelet-preflight", install]
      register: kubelet_preflight_installed
      changed_when: kubelet_preflight_installed.stdout is search('(?m)^changed:')
