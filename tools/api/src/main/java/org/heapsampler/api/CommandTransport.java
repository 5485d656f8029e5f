// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.util.List;

/** Carries the {@code HeapSampler.*} diagnostic commands to one JVM. */
sealed interface CommandTransport permits MBeanTransport, AttachTransport {
  /**
   * Runs {@code HeapSampler.<verb>} and returns what it printed.
   *
   * @throws HeapSamplerException if the command did not arrive or the VM refused it
   */
  String execute(String verb, List<String> arguments);

  /** Names the JVM at the start of a message. */
  String describeJvm();
}
