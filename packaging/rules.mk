# The Makefile's rules for the commit in --version, the manual pages, the completions and the Debian package.
MANUAL := $(BUILD)/manual
DEB_DIRECTORY ?= $(BUILD)
DEB_STAGE = $(DEB_DIRECTORY)/tcrun-deb-stage

.PHONY: manual install-manual deb always

# The file changes only with the commit, and then only tcrun is linked again.
$(BUILD)/objects/commit.c: always
	@mkdir -p $(@D) && commit=$$(scripts/describe-commit) && line="const char BUILD_COMMIT[] = \"$$commit\";" && \
		{ [ "$$line" = "$$(cat $@ 2>/dev/null)" ] || echo "$$line" >$@; }
$(BUILD)/objects/commit.o: $(BUILD)/objects/commit.c
	$(CC) $(CFLAGS) -c -o $@ $<
$(BUILD)/bin/tcrun: $(BUILD)/objects/commit.o

manual: $(MANUAL).made
$(MANUAL).made: $(addprefix $(BUILD)/bin/,tcrun tcrun-sz tcrun-sandbox) packaging/tcrun-cc.1 scripts/help-to-manual
	rm -rf $(MANUAL) && $(BUILD)/bin/tcrun --write-manual $(MANUAL)
	scripts/help-to-manual $(BUILD)/bin/tcrun-sz 'translate LLVM bitcode to native code' >$(MANUAL)/man/man1/tcrun-sz.1
	scripts/help-to-manual $(BUILD)/bin/tcrun-sandbox 'validate and run a sandboxed program' \
		>$(MANUAL)/man/man1/tcrun-sandbox.1
	for name in cc c++; do cp packaging/tcrun-cc.1 $(MANUAL)/man/man1/tcrun-$$name.1 || exit; done
	@touch $@

install-manual: all
	for folder in $$(find $(MANUAL) -type f -printf '%P\n' | xargs dirname | sort -u); do \
		install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/'$$folder $(MANUAL)/$$folder/* || exit; \
	done

deb: all
	@scripts/install-packages deb
	@rm -rf '$(DEB_STAGE)' && umask 022 && \
		$(MAKE) --no-print-directory -s -o all install DESTDIR='$(DEB_STAGE)' PREFIX=/usr
	@scripts/pack-deb '$(DEB_STAGE)' '$(DEB_DIRECTORY)' && rm -rf '$(DEB_STAGE)'
