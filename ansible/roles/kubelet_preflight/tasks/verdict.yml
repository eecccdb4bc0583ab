- name: Stop with the cause
  ansible.builtin.fail:
    msg: |-
      {% for check in (kubelet_preflight_run.stdout | from_json).checks %}
      {% for finding in check.findings if finding.status in statuses %}
      {{ finding.status }}[{{ check.id }}]: {{ finding.summary }}. {{ finding.message }}
      {% for place in finding.evidence[:3] %}
      At {{ place.path }}{{ ':' ~ place.line if place.line is defined else '' }}
      {% endfor %}
      {{ 'Fix: ' ~ finding.fix if finding.fix is defined else '' }}
      {% endfor %}
      {% endfor %}
  vars:
    statuses: "{{ ['fail', 'warn', 'unknown'] if '--strict' in kubelet_preflight_args else ['fail'] }}"
  when: kubelet_preflight_fail | bool and kubelet_preflight_run.rc == 1
