<testsuites><testsuite name="S" failures="1"><testcase classname="C" file="f" name="a"><failure/></testcase><testcase name="b[1]" status="notrun"><skipped/></testcase></testsuite></testsuites>
