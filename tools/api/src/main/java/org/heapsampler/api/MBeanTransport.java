// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;
import org.heapsampler.api.HeapSamplerException.Reason;

/** Runs commands in this JVM, on the calling thread, through the DiagnosticCommand MBean. */
final class MBeanTransport implements CommandTransport {
  private static final String MBEAN = "com.sun.management:type=DiagnosticCommand";

  @Override
  public String execute(String verb, List<String> arguments) {
    // The MBean's name for HeapSampler.start is heapsamplerStart.
    String operation =
        "heapsampler" + verb.substring(0, 1).toUpperCase(Locale.ROOT) + verb.substring(1);
    try {
      return (String)
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName(MBEAN),
                  operation,
                  new Object[] {arguments.toArray(new String[0])},
                  new String[] {String[].class.getName()});
    } catch (InstanceNotFoundException e) {
      throw new HeapSamplerException(
          Reason.UNREACHABLE,
          "This JVM takes no diagnostic commands. Run it with --add-modules jdk.management.",
          e);
    } catch (JMException | JMRuntimeException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      if (cause instanceof NoSuchMethodException) {
        throw HeapSamplerException.noSampler(
            "This JVM (Java " + Runtime.version() + " in " + System.getProperty("java.home") + ")");
      }
      throw HeapSamplerException.refusal(
          cause.getClass().getName(), String.valueOf(cause.getMessage()));
    }
  }
}
