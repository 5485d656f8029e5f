// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import org.heapsampler.api.HeapSamplerException.Reason;

/** Runs commands through the DiagnosticCommand MBean: in this JVM, on the calling thread. */
final class MBeanTransport implements CommandTransport {
  private static final String MBEAN = "com.sun.management:type=DiagnosticCommand";

  private final MBeanServerConnection server;
  private final String jvm;

  /** {@code jvm} names the JVM at the start of a message. */
  MBeanTransport(MBeanServerConnection server, String jvm) {
    this.server = server;
    this.jvm = jvm;
  }

  @Override
  public String describeJvm() {
    return jvm;
  }

  @Override
  public String execute(String verb, List<String> arguments) {
    // The MBean's name for HeapSampler.start is heapsamplerStart.
    String operation =
        "heapsampler" + verb.substring(0, 1).toUpperCase(Locale.ROOT) + verb.substring(1);
    try {
      return (String)
          server.invoke(
              new ObjectName(MBEAN),
              operation,
              new Object[] {arguments.toArray(new String[0])},
              new String[] {String[].class.getName()});
    } catch (InstanceNotFoundException e) {
      throw new HeapSamplerException(
          Reason.UNREACHABLE,
          jvm + " takes no diagnostic commands. Run it with --add-modules jdk.management.",
          e);
    } catch (IOException e) {
      throw new HeapSamplerException(Reason.UNREACHABLE, jvm + " does not answer: " + e, e);
    } catch (JMException | RuntimeException e) {
      // The server wraps what the VM threw: a checked exception in a plain RuntimeException.
      Throwable cause = e.getCause() == null ? e : e.getCause();
      if (cause instanceof NoSuchMethodException) {
        throw HeapSamplerException.noCommand(jvm, verb);
      }
      throw HeapSamplerException.refusal(
          cause.getClass().getName(), String.valueOf(cause.getMessage()));
    }
  }
}
