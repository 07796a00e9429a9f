# What `crewai run` starts. Unlike a plain crew, a flow takes --inputs and passes its exit status on.
schema: crewai.flow/v1
name: design_jury
config:
  tracing: false
  suppress_flow_events: true
methods:
  deliberate:
    start: true
    do:
      call: code
      ref: design_jury.main:crewai_run
