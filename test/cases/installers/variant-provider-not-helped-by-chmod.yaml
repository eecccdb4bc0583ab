title: An earlier unit changes the credential provider's mode, and adds no execute permission.
base: installers/variant-provider-by-earlier-unit
files:
  /etc/systemd/system/modes.service: { replace: [[chmod 755 /opt/p/ecr, chmod -R go-w /opt]] }
expect: { verdict: fail, names: [/opt/p/ecr] }
