// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Set;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerBuilder;
import javax.management.ObjectName;

/**
 * An MBean server that holds only the DiagnosticCommand MBean.
 *
 * <p>Asking for the platform's server would start {@code java.util.logging} before {@code main}.
 * Applications that install their own {@code LogManager} there would silently get the default one.
 */
final class PrivateMBeanServer {
  private static final String PACKAGE = "com.sun.management.internal";

  private PrivateMBeanServer() {}

  static MBeanServer create(Instrumentation instrumentation) throws ReflectiveOperationException {
    MBeanServerBuilder builder = new MBeanServerBuilder();
    MBeanServer server =
        builder.newMBeanServer("heapsampler", null, builder.newMBeanServerDelegate());
    Module management = ModuleLayer.boot().findModule("jdk.management").orElseThrow();
    Map<String, Set<Module>> opens = Map.of(PACKAGE, Set.of(PrivateMBeanServer.class.getModule()));
    instrumentation.redefineModule(management, Set.of(), Map.of(), opens, Set.of(), Map.of());
    // The provider's initialiser loads the native library that the MBean calls.
    Class.forName(PACKAGE + ".PlatformMBeanProviderImpl");
    Method instance =
        Class.forName(PACKAGE + ".DiagnosticCommandImpl")
            .getDeclaredMethod("getDiagnosticCommandMBean");
    instance.setAccessible(true);
    try {
      server.registerMBean(
          instance.invoke(null), new ObjectName("com.sun.management:type=DiagnosticCommand"));
    } catch (JMException e) {
      throw new IllegalStateException("Cannot register the DiagnosticCommand MBean", e);
    }
    return server;
  }
}
