// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.probe;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** This JVM's diagnostic commands, by the names that the DiagnosticCommand MBean gives them. */
public final class Jcmd {
  private static final String MBEAN = "com.sun.management:type=DiagnosticCommand";
  private static final String[] SIGNATURE = {String[].class.getName()};

  private Jcmd() {}

  public static String run(String operation, String... arguments) {
    try {
      return (String)
          ManagementFactory.getPlatformMBeanServer()
              .invoke(new ObjectName(MBEAN), operation, new Object[] {arguments}, SIGNATURE);
    } catch (JMException e) {
      throw new IllegalStateException(operation + " " + Arrays.toString(arguments), e);
    }
  }

  /** The number that the first group of {@code pattern} finds in a command's output. */
  public static long number(String output, String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(output);
    if (!matcher.find()) {
      throw new IllegalStateException("no " + pattern + " in:\n" + output);
    }
    return Long.parseLong(matcher.group(1));
  }
}
