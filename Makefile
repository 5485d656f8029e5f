# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# JDK_SOURCE=PATH         a jdk25u checkout or tarball to build from (default: Debian's newest)
# HEAPSAMPLER_CACHE=PATH  where OpenJDK is unpacked and built (default: ~/.cache/heapsampler)

.PHONY: help demo test jdk vm bench test-debug soak conformance jdk-stock dist patch \
    leak-trials check-portability lint clean source
.NOTPARALLEL:
.SILENT:

help: ## This list
	sed -nE 's/^([a-z-]+):.*## (.*)/make \1\t\2/p' Makefile | expand --tabs=24

demo: jdk ## Profile javac and show where its memory goes
	make/demo.sh

test: jdk ## Lint and run the tests
	make/test.sh all

jdk: source ## Build build/jdk: OpenJDK 25 with the sampler and the tools
	make/jdk.sh release >/dev/null
	make/tools.sh "$(CURDIR)/build/jdk"

vm: source ## Rebuild only HotSpot in build/jdk
	make/jdk.sh vm >/dev/null

bench: jdk ## Measure the sampler beside its peers (BENCH=SECTION for one section)
	bench/run.sh $(BENCH)

test-debug: jdk ## Run the gtests and jtreg tests on a fastdebug build, build/jdk-debug
	make/jdk.sh debug >/dev/null
	make/tools.sh "$(CURDIR)/build/jdk-debug"
	make/test.sh debug

soak: jdk ## Run the long stress tests
	make/test.sh soak

conformance: jdk ## Run OpenJDK's JVMTI, jcmd and GC tests with a heap and a native recording on
	make/conformance.sh

leak-trials: jdk ## Score the leak verdict on programs whose truth is known
	leak-trials/run.sh

jdk-stock: source ## Build the same JDK without the sampler, and print its folder
	make/jdk.sh stock

check-portability: source ## Check that the files we touch compile in other configurations
	make/check-portability.sh

lint: jdk ## Lint the scripts, the VM's includes and the jtreg tests
	make/test.sh lint

dist: jdk ## Pack build/jdk, with a checksum, in build/dist
	make/dist.sh

patch: source ## Write one patch for a jdk25u checkout in build/dist
	make/patch.sh

clean: ## Remove what was built here; the cache stays
	rm -rf build tools/target tools/*/target bench/target examples/*/target test/target \
	    leak-trials/target leak-trials/*/target

# However many targets need this, one run of make chooses its OpenJDK once.
source:
	make/choose-source.sh
