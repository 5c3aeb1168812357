package dev.weir.internal.agent.weave;

import static dev.weir.internal.support.Log.LOG;

import dev.weir.internal.agent.types.ClassFile;
import dev.weir.internal.agent.weave.Pointcut.Target;
import dev.weir.internal.engine.UnappliedLimits;
import dev.weir.internal.support.Causes;
import dev.weir.internal.support.LogThrottle;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Offers each class to the pointcuts as it loads, and passes it on to Byte Buddy only if they
 * choose a method.
 */
public final class Weaver implements ClassFileTransformer {
  private final ClassLoader platform = ClassLoader.getPlatformClassLoader();
  private final ClassLoader own = Weaver.class.getClassLoader();
  private final List<Pointcut> pointcuts = new CopyOnWriteArrayList<>();
  private final LogThrottle unreadableWarning = LogThrottle.everyMinute();
  private final boolean verbose = Boolean.getBoolean("weir.verbose");
  private final WarmUp byteBuddy;
  private final AdviceRegistry registry;
  private final String ownName;
  private final Pointcut ownPointcut;
  private volatile UnappliedLimits unapplied = new UnappliedLimits();

  /**
   * Makes a weaver that leaves the agent's classes alone, but for one. To look at the others could
   * need the very class that is loading.
   */
  public Weaver(WarmUp byteBuddy, AdviceRegistry registry, String ownName, Pointcut ownPointcut) {
    this.byteBuddy = byteBuddy;
    this.registry = registry;
    this.ownName = ownName;
    this.ownPointcut = ownPointcut;
  }

  /** Lists here, from now on, each class with limits that it fails to rewrite. */
  public void reportTo(UnappliedLimits list) {
    unapplied = list;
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
    if (loader == null || loader == platform || name == null || byteBuddy.isCurrentThread()) {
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
      registry.open(module);
      return weave(type, targets);
    } catch (IllegalClassFormatException | RuntimeException | LinkageError e) {
      if (!targets.isEmpty()) {
        unapplied.report(
            "the limits in " + name.replace('/', '.'),
            "it cannot instrument the class: " + Causes.of(e));
      } else if (unreadableWarning.due()) {
        LOG.warn("Weir cannot instrument {}, and limits nothing in it: {}", name, Causes.of(e));
      }
      return null;
    }
  }

  private byte @Nullable [] weave(ClassFile type, List<Target> targets)
      throws IllegalClassFormatException {
    List<Rewriter.Site> sites = new ArrayList<>();
    for (ClassFile.Signature method : type.implementedMethods()) {
      for (Target target : targets) {
        if (target.name().equals(method.name())
            && target.descriptor().equals(method.descriptor())) {
          int number = registry.number(target.advice());
          sites.add(
              new Rewriter.Site(
                  method.name(), method.descriptor(), Rewriter.Kind.of(target), number));
          if (verbose && type.loader() != own) {
            String owner = type.name().replace('/', '.');
            LOG.info("Weir instruments {}#{} for {}", owner, method.name(), target.advice());
          }
        }
      }
    }
    return sites.isEmpty() ? null : byteBuddy.rewriter().rewrite(type, sites);
  }
}
