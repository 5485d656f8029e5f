// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.junit;

import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives a {@link HeapProbe} to the tests that have a parameter of that type. On a JVM without the
 * sampler, the class or method that has this extension fails before any of its code has run.
 */
public final class HeapSamplerExtension
    implements BeforeAllCallback, BeforeEachCallback, ParameterResolver {
  /**
   * Set this JUnit configuration parameter or system property to {@code true} to have tests skipped
   * on a JVM without the sampler.
   */
  public static final String SKIP_IF_UNAVAILABLE = "heapsampler.skipIfUnavailable";

  /** Called by JUnit. */
  public HeapSamplerExtension() {}

  @Override
  public void beforeAll(ExtensionContext context) {
    sampler(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    sampler(context);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == HeapProbe.class;
  }

  @Override
  public HeapProbe resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return new HeapProbe(sampler(context), 0, null);
  }

  private static HeapSampler sampler(ExtensionContext context) {
    try {
      return HeapSampler.inThisJvm();
    } catch (HeapSamplerException e) {
      if (e.reason() != HeapSamplerException.Reason.NO_SAMPLER) {
        throw e;
      }
      boolean skip =
          context
              .getConfigurationParameter(SKIP_IF_UNAVAILABLE)
              .filter(value -> Boolean.parseBoolean(value.strip()))
              .isPresent();
      Assumptions.assumeFalse(skip, e.getMessage());
      throw new ExtensionConfigurationException(
          e.getMessage()
              + " Maven runs tests on it with -Djvm=JDK/bin/java. To skip such tests instead,"
              + " set "
              + SKIP_IF_UNAVAILABLE
              + "=true.");
    }
  }
}
