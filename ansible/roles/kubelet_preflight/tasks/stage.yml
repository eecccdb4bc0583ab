- name: Ask for the node's architecture
  ansible.builtin.command: uname -m
  register: kubelet_preflight_machine
  changed_when: false
  check_mode: false

- name: Make a folder that only root can change
  ansible.builtin.file:
    path: "{{ kubelet_preflight_stage_dir }}"
    state: directory
    owner: root
    mode: "0700"
  become: true
  register: kubelet_preflight_directory

- name: Copy the agent
  ansible.builtin.copy:
    src: "{{ kubelet_preflight_binaries[kubelet_preflight_machine.stdout] | default(kubelet_preflight_binary) }}"
    dest: "{{ kubelet_preflight_stage_dir }}/kubelet-preflight"
    owner: root
    mode: "0700"
  become: true
  register: kubelet_preflight_copied

- name: Copy the agent's settings
  ansible.builtin.copy:
    content: "{{ kubelet_preflight_config | to_nice_yaml }}"
    dest: "{{ kubelet_preflight_stage_dir }}/config.yaml"
    owner: root
    mode: "0600"
  become: true
  register: kubelet_preflight_configured
  when: kubelet_preflight_config | length > 0
