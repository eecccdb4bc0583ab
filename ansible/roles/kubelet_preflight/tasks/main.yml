- name: Put the agent on the node
  ansible.builtin.import_tasks: stage.yml

# First, so that a config which the agent refuses is never installed.
- name: Run the checks
  ansible.builtin.import_tasks: run.yml
  when: not ansible_check_mode

- name: Install the gate
  ansible.builtin.import_tasks: install.yml
  when: kubelet_preflight_install | bool

- name: Summarise all nodes, and judge each
  when: not ansible_check_mode
  block:
    - name: Collect and summarise
      ansible.builtin.import_tasks: summary.yml

    - name: Judge the node
      ansible.builtin.import_tasks: verdict.yml

    - name: Fail for duplicate host names
      ansible.builtin.fail:
        msg: Some nodes share a host name. The summary above names them.
      when: kubelet_preflight_fail | bool and kubelet_preflight_summary.stdout is search('(?m)^fail.fleet.')
      run_once: true
