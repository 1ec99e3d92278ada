cause: validator-dev-char-fails
link: validator
summary: The validator fails while it creates the /dev/char links.
what: It makes a link for every possible NVIDIA device, and stops at a PCI id or a device number that it does not know.
look_alikes: '"Could not create symlink: file exists" is only a warning. If it cannot load nvidia-uvm, the driver is incomplete.'
prevent: Keep the operator as new as the GPUs and the driver.
signatures:
  links-fail:
    in: [validator, toolkit]
    match: Failed to create symlinks under /dev/char|error creating symlink(?:s| creator)
rules:
  - {when: [links-fail], confidence: confirmed}
in_text: {links-fail: decisive}
explains: [runtime-not-configured, toolkit, plugin]
next_steps:
  - do: Upgrade the operator, or set DISABLE_DEV_CHAR_SYMLINK_CREATION=true in `validator.driver.env` and make the links with create-dev-char-links.
