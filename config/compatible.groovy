// Leaves japicmp only the names in released-api.txt to judge. It runs in the project's root.
import java.lang.reflect.Modifier

def listed = [:]
new File('config/released-api.txt').readLines().findAll { it && !it.startsWith('#') }.each { line ->
  def words = line.tokenize()
  listed.get('dev.weir.' + words.head(), []).addAll(words.tail())
}
def implemented = listed.keySet().findAll { listed[it].remove('implemented') }

// A misspelt name would hold nothing, and one that the manual lacks would hold too much.
def released = new File(System.getProperty('released'))
def pages = [new File(released, 'README.md')] + new File(released, 'docs').listFiles().findAll { it.name.endsWith('.md') }
def manual = pages.collect { it.getText('UTF-8') }.join('\n')
listed.each { name, members ->
  def old = jApiClasses.find { it.fullyQualifiedName == name }?.oldClass?.orElse(null)
  if (old == null) {
    throw new IllegalStateException("released-api.txt lists $name, which the release does not have")
  }
  (members - 'new').each { member ->
    // The manual spells the constant FIXED_WINDOW as the rules file does.
    def shown = manual =~ /\b($member|${member.toLowerCase().replace('_', '-')})\b/
    if (!shown || !(old.declaredMethods*.name + old.declaredFields*.name).contains(member)) {
      throw new IllegalStateException("released-api.txt lists $name.$member, which the release's manual does not show")
    }
  }
}

jApiClasses.removeIf { !listed.containsKey(it.fullyQualifiedName) }
jApiClasses.each { type ->
  def members = listed[type.fullyQualifiedName]
  type.constructors.removeIf { !members.contains('new') }
  type.fields.removeIf { !members.contains(it.name) }
  type.methods.removeIf { method ->
    if (implemented.contains(type.fullyQualifiedName) && lacksDefault(method.newMethod.orElse(null))) {
      return false
    }
    // To a caller it is all one whether a method has a default.
    method.compatibilityChanges.removeIf { it.type.name() == 'METHOD_NOW_ABSTRACT' }
    return !method.oldMethod.present || !members.contains(method.name)
  }
}
return jApiClasses

// An annotation's attribute is abstract even if it has a default.
boolean lacksDefault(method) {
  method != null && Modifier.isAbstract(method.modifiers) && method.methodInfo2.getAttribute('AnnotationDefault') == null
}
