// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Runs diagnostic commands in this JVM, through the DiagnosticCommand MBean. */
public final class Commands {
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();
  private static final String BEAN = "com.sun.management:type=DiagnosticCommand";

  /** A command was refused. The cause is what the VM threw. */
  public static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Refused(Throwable cause) {
      super(cause);
    }
  }

  private Commands() {}

  public static String start(String options) {
    return invoke("heapsamplerStart", options);
  }

  public static String dump(String options) {
    return invoke("heapsamplerDump", options);
  }

  public static String census(String options) {
    return invoke("heapsamplerCensus", options);
  }

  public static String stop(String options) {
    return invoke("heapsamplerStop", options);
  }

  public static String close(String options) {
    return invoke("heapsamplerClose", options);
  }

  public static Status status() {
    return Status.parse(invoke("heapsamplerStatus", ""));
  }

  /** Runs any command, named as the MBean names it: {@code vmNativeMemory}, {@code gcRun}. */
  public static String invoke(String operation, String arguments) {
    try {
      Object[] parameters = {new String[] {arguments}};
      String[] signature = {String[].class.getName()};
      return (String) SERVER.invoke(new ObjectName(BEAN), operation, parameters, signature);
    } catch (JMException | RuntimeException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new Refused(cause);
    }
  }

  /** Checks that a command fails with this exception, whose message has all the words. */
  public static void checkRefused(
      Runnable command, Class<? extends Throwable> type, String... words) {
    try {
      command.run();
    } catch (Refused e) {
      Check.that(type.isInstance(e.getCause()), "expected " + type + ", got " + e.getCause());
      Check.contains(e.getCause().getMessage(), words);
      return;
    }
    throw new AssertionError("not refused; expected " + String.join(", ", words));
  }
}
