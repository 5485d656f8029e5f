# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Compiles JVMTI test agents into the current folder, as OpenJDK's test image would.
# jtreg.sh gives the sources as OURS and UPSTREAM, and links ./jdk and ./source to the JDK under
# test and to OpenJDK's source, so that no path here has a space in it.

INCLUDES := jdk/include jdk/include/linux source/test/lib/native \
    source/test/lib/jdk/test/lib/jvmti source/src/hotspot/share/include \
    source/src/hotspot/os/posix/include source/src/java.base/share/native/libjava \
    source/src/java.base/unix/native/libjava
FLAGS := -shared -fPIC -fvisibility=hidden -pthread -O1 -g -MMD -MP -D_GNU_SOURCE -DLINUX \
    $(addprefix -I,$(INCLUDES))
COMPILE.c := gcc -std=c11
COMPILE.cpp := g++ -std=c++14

# Two libraries differ in how they find malloc, and need -O2 for their tail calls. OpenJDK's own
# build links both alike, and the tests pass there too.
FLAGS.libHeapSamplerLazy.so := -O2 -Wl,-z,lazy
FLAGS.libHeapSamplerEager.so := -O2 -fno-plt -Wl,-z,now,-z,relro

# Each library of the chain needs the next. The tests find out if they were not linked so.
FLAGS.libHeapSamplerChainTop.so := -Wl,-z,lazy
FLAGS.libHeapSamplerChainMiddle.so := -Wl,-z,now
NEEDS.libHeapSamplerChainTop.so := libHeapSamplerChainMiddle.so
NEEDS.libHeapSamplerChainMiddle.so := libHeapSamplerChainEnd.so
NEEDS.libHeapSamplerChainEnd.so := libHeapSamplerLinking.so

# $(call agent,SOURCE,WARNINGS)
define agent
all: $(basename $(notdir $1)).so
$(basename $(notdir $1)).so: $1 $(NEEDS.$(basename $(notdir $1)).so)
	@echo "Compiling $$(<F)"
	@$(COMPILE$(suffix $1)) $(FLAGS) $$(FLAGS.$$@) $2 -o $$@ $$< -ldl \
	    -Wl,--push-state,--no-as-needed $$(NEEDS.$$@) -Wl,--pop-state
endef

.PHONY: all
.DELETE_ON_ERROR:
all:
$(foreach file,$(OURS),$(eval $(call agent,$(file),-Wall -Wextra -Werror)))
$(foreach file,$(UPSTREAM),$(eval $(call agent,$(file),-w)))
-include $(wildcard *.d)
