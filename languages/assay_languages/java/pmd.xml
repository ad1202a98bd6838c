<?xml version="1.0"?>
<ruleset name="Assay" xmlns="http://pmd.sourceforge.net/ruleset/2.0.0">
  <description>docs/linters.md gives the reasons for these, and against others.</description>

  <rule ref="category/java/bestpractices.xml/AssertStatementInTest"/>
  <rule ref="category/java/bestpractices.xml/OnDemandImport">
    <properties><property name="allowStaticImportsFrom" value="*"/></properties>
  </rule>
  <rule ref="category/java/bestpractices.xml/SimplifiableTestAssertion"/>
  <rule ref="category/java/bestpractices.xml/UnusedLocalVariable"/>
  <rule ref="category/java/bestpractices.xml/UnusedPrivateField">
    <!-- By default any annotation silences it. -->
    <properties>
      <property name="reportForAnnotations" value="java.lang.SuppressWarnings"/>
    </properties>
  </rule>
  <rule ref="category/java/bestpractices.xml/UnusedPrivateMethod"/>

  <rule ref="category/java/codestyle.xml/UnnecessaryImport"/>

  <rule ref="category/java/errorprone.xml/AssertEqualsArgumentOrder"/>
  <rule ref="category/java/errorprone.xml/CollectionTypeMismatch"/>
  <rule ref="category/java/errorprone.xml/ComparisonWithNaN"/>
  <rule ref="category/java/errorprone.xml/DetachedTestCase"/>
  <rule ref="category/java/errorprone.xml/DoNotTerminateVM" message="Do not end the JVM"/>
  <rule ref="category/java/errorprone.xml/JUnitJupiterTestNoPrivateModifier"/>
  <rule ref="category/java/errorprone.xml/TestClassWithoutTestCases"/>
  <rule ref="category/java/errorprone.xml/UseEqualsToCompareStrings"/>
</ruleset>
