// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.spi.HttpServerProvider;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Loads a second copy of the JDK's HTTP server, for the agent alone.
 *
 * <p>The server reads its limits from system properties once, into static fields. With a shared
 * copy, the agent's limits would bind the application's own servers too, and properties that the
 * application sets in {@code main} would come too late.
 */
final class PrivateHttpServer extends ClassLoader {
  private static final String PACKAGE = "sun.net.httpserver.";
  private static final int MAX_CONNECTIONS = 256;
  private static final Map<String, String> SETTINGS =
      Map.of(
          "jdk.httpserver.maxConnections", Integer.toString(MAX_CONNECTIONS),
          "sun.net.httpserver.maxIdleConnections", "32",
          "sun.net.httpserver.maxReqHeaderSize", "32768",
          // In seconds. This also ends a connection that never sends a byte.
          "sun.net.httpserver.maxReqTime", "15",
          "sun.net.httpserver.maxRspTime", "-1",
          "sun.net.httpserver.clockTick", "1000",
          "sun.net.httpserver.nodelay", "true");

  private PrivateHttpServer() {
    super("heapsampler-agent-http", PrivateHttpServer.class.getClassLoader());
  }

  /** Call before {@code main}: for a moment the settings stand among the system properties. */
  static HttpServer bind(InetSocketAddress address)
      throws IOException, ReflectiveOperationException {
    Class<?> provider = new PrivateHttpServer().loadClass(PACKAGE + "DefaultHttpServerProvider");
    Properties properties = System.getProperties();
    Map<Object, Object> before = new HashMap<>(properties);
    before.keySet().retainAll(SETTINGS.keySet());
    properties.putAll(SETTINGS);
    try {
      return ((HttpServerProvider) provider.getConstructor().newInstance())
          .createHttpServer(address, MAX_CONNECTIONS);
    } finally {
      SETTINGS.keySet().forEach(properties::remove);
      properties.putAll(before);
    }
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.startsWith(PACKAGE)) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    String file = name.replace('.', '/') + ".class";
    try (InputStream in = HttpServer.class.getModule().getResourceAsStream(file)) {
      byte[] code = withoutLogging(new ClassReader(in));
      return defineClass(name, code, 0, code.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  /**
   * Outside the JDK's own loaders, {@code System.getLogger} starts {@code java.util.logging} at
   * once, which {@link PrivateMBeanServer} explains the harm of.
   */
  private static byte[] withoutLogging(ClassReader original) {
    ClassWriter copy = new ClassWriter(0);
    original.accept(
        new ClassVisitor(Opcodes.ASM9, copy) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String type, String signature, String[] exceptions) {
            return new LoggerRedirect(super.visitMethod(access, name, type, signature, exceptions));
          }
        },
        0);
    return copy.toByteArray();
  }

  private static final class LoggerRedirect extends MethodVisitor {
    LoggerRedirect(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String type, boolean isInterface) {
      boolean getsLogger = owner.equals("java/lang/System") && name.equals("getLogger");
      String target = getsLogger ? Type.getInternalName(SilentLogger.class) : owner;
      super.visitMethodInsn(opcode, target, name, type, isInterface);
    }
  }
}
