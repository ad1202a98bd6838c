<?xml version="1.0"?>
<ruleset name="style" xmlns="http://pmd.sourceforge.net/ruleset/2.0.0">
  <description>docs/linters.md gives the reasons for these, and against others.</description>

  <rule ref="category/java/codestyle.xml/AvoidDollarSigns"/>
  <rule ref="category/java/codestyle.xml/CStyleArrayDeclaration"/>
  <rule ref="category/java/codestyle.xml/ClassNamingConventions">
    <properties>
      <property name="utilityClassPattern" value="[A-Z][a-zA-Z0-9]*"/>
      <property name="testClassPattern" value="[A-Z][a-zA-Z0-9]*"/>
    </properties>
  </rule>
  <rule ref="category/java/codestyle.xml/FieldNamingConventions">
    <properties>
      <property name="constantPattern" value="[a-z][a-zA-Z0-9]*|[A-Z][A-Z_0-9]*"/>
      <property name="finalFieldPattern" value="[a-z][a-zA-Z0-9]*|[A-Z][A-Z_0-9]*"/>
      <property name="staticFieldPattern" value="[a-z][a-zA-Z0-9]*|[A-Z][A-Z_0-9]*"/>
    </properties>
  </rule>
  <rule ref="category/java/codestyle.xml/LocalVariableNamingConventions">
    <properties>
      <property name="localVarPattern" value="_|[a-z][a-zA-Z0-9]*|[A-Z][A-Z_0-9]*"/>
      <property name="finalVarPattern" value="[a-z][a-zA-Z0-9]*|[A-Z][A-Z_0-9]*"/>
    </properties>
  </rule>
  <rule ref="category/java/codestyle.xml/ModifierOrder"/>
  <rule ref="category/java/codestyle.xml/PackageCase"/>
  <rule ref="category/java/codestyle.xml/UnnecessarySemicolon"/>

  <rule ref="category/java/errorprone.xml/LongLiteralEndingWithLowercaseL"/>
</ruleset>
