package dev.weir.internal.agent.weave;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.weave.Pointcut.Target;
import dev.weir.internal.support.LogThrottle;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Offers each class to the pointcuts as it loads, and weaves in the advice that they choose. */
public final class Weaver implements ClassFileTransformer {
  private final ClassLoader platform = ClassLoader.getPlatformClassLoader();
  private final ClassLoader own = Weaver.class.getClassLoader();
  private final List<Pointcut> pointcuts = new CopyOnWriteArrayList<>();
  private final LogThrottle unreadableWarning = LogThrottle.everyMinute();
  private final boolean verbose = Boolean.getBoolean("weir.verbose");
  private final AdviceRegistry sites;
  private final String ownName;
  private final Pointcut ownPointcut;

  /**
   * Makes a weaver that leaves the agent's classes alone, but for one. To look at the others could
   * need the very class that is loading.
   */
  public Weaver(AdviceRegistry sites, String ownName, Pointcut ownPointcut) {
    this.sites = sites;
    this.ownName = ownName;
    this.ownPointcut = ownPointcut;
  }

  /** Adds a pointcut for the application's classes. */
  public void add(Pointcut pointcut) {
    pointcuts.add(pointcut);
  }

  @Override
  public byte @Nullable [] transform(
      Module module,
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (loader == null || loader == platform || name == null) {
      return null;
    }
    if (loader == own && !name.equals(ownName)) {
      return null;
    }
    List<Target> targets = new ArrayList<>(0);
    try {
      ClassFile type = new ClassFile(name, loader, bytes);
      for (Pointcut pointcut : loader == own ? List.of(ownPointcut) : pointcuts) {
        targets.addAll(pointcut.select(type));
      }
      if (targets.isEmpty()) {
        return null;
      }
      sites.open(module);
      return weave(bytes, targets);
    } catch (RuntimeException | LinkageError e) {
      if (!targets.isEmpty() || unreadableWarning.due()) {
        LOG.warn("Weir cannot instrument {}, and limits nothing in it: {}", name, e.toString());
      }
      return null;
    }
  }

  private byte @Nullable [] weave(byte[] bytes, List<Target> targets) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    Weaving weaving = new Weaving(writer, targets);
    reader.accept(weaving, ClassReader.EXPAND_FRAMES);
    return weaving.changed ? writer.toByteArray() : null;
  }

  private final class Weaving extends ClassVisitor {
    private static final int NO_BODY = Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE;

    private final List<Target> targets;
    private Around.Owner owner = new Around.Owner("", false);
    private boolean changed;

    Weaving(ClassWriter writer, List<Target> targets) {
      super(Opcodes.ASM9, writer);
      this.targets = targets;
    }

    @Override
    public void visit(
        int version, int access, String name, String signature, String parent, String[] faces) {
      int major = version & 0xffff;
      owner = new Around.Owner(name, major >= Opcodes.V1_6);
      // A class literal needs Java 5.
      super.visit(
          major < Opcodes.V1_5 ? Opcodes.V1_5 : version, access, name, signature, parent, faces);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
      for (Target target : targets) {
        if ((access & NO_BODY) == 0
            && target.name().equals(name)
            && target.descriptor().equals(descriptor)) {
          method = new Around(method, owner, access, target, sites.number(target.advice()));
          changed = true;
          if (verbose && !owner.name().equals(ownName)) {
            LOG.info(
                "Weir instruments {}#{} for {}",
                owner.name().replace('/', '.'),
                name,
                target.advice());
          }
        }
      }
      return method;
    }
  }
}
