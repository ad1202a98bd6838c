package main

import (
	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/simple/s1000"
	"honnef.co/go/tools/simple/s1001"
	"honnef.co/go/tools/simple/s1002"
	"honnef.co/go/tools/simple/s1003"
	"honnef.co/go/tools/simple/s1004"
	"honnef.co/go/tools/simple/s1005"
	"honnef.co/go/tools/simple/s1006"
	"honnef.co/go/tools/simple/s1008"
	"honnef.co/go/tools/simple/s1009"
	"honnef.co/go/tools/simple/s1010"
	"honnef.co/go/tools/simple/s1011"
	"honnef.co/go/tools/simple/s1012"
	"honnef.co/go/tools/simple/s1017"
	"honnef.co/go/tools/simple/s1019"
	"honnef.co/go/tools/simple/s1021"
	"honnef.co/go/tools/simple/s1023"
	"honnef.co/go/tools/simple/s1024"
	"honnef.co/go/tools/simple/s1025"
	"honnef.co/go/tools/simple/s1028"
	"honnef.co/go/tools/simple/s1031"
	"honnef.co/go/tools/simple/s1033"
	"honnef.co/go/tools/simple/s1034"
	"honnef.co/go/tools/simple/s1036"
	"honnef.co/go/tools/simple/s1039"
	"honnef.co/go/tools/simple/s1040"
	"honnef.co/go/tools/staticcheck/sa1000"
	"honnef.co/go/tools/staticcheck/sa1012"
	"honnef.co/go/tools/staticcheck/sa2000"
	"honnef.co/go/tools/staticcheck/sa2001"
	"honnef.co/go/tools/staticcheck/sa2003"
	"honnef.co/go/tools/staticcheck/sa4001"
	"honnef.co/go/tools/staticcheck/sa4005"
	"honnef.co/go/tools/staticcheck/sa4008"
	"honnef.co/go/tools/staticcheck/sa4009"
	"honnef.co/go/tools/staticcheck/sa4013"
	"honnef.co/go/tools/staticcheck/sa4015"
	"honnef.co/go/tools/staticcheck/sa4016"
	"honnef.co/go/tools/staticcheck/sa4020"
	"honnef.co/go/tools/staticcheck/sa4021"
	"honnef.co/go/tools/staticcheck/sa4028"
	"honnef.co/go/tools/staticcheck/sa4029"
	"honnef.co/go/tools/staticcheck/sa5002"
	"honnef.co/go/tools/staticcheck/sa5003"
	"honnef.co/go/tools/staticcheck/sa5004"
	"honnef.co/go/tools/staticcheck/sa6000"
	"honnef.co/go/tools/staticcheck/sa9001"
	"honnef.co/go/tools/stylecheck/st1001"
	"honnef.co/go/tools/stylecheck/st1003"
	"honnef.co/go/tools/stylecheck/st1005"
	"honnef.co/go/tools/stylecheck/st1006"
	"honnef.co/go/tools/stylecheck/st1008"
	"honnef.co/go/tools/stylecheck/st1011"
	"honnef.co/go/tools/stylecheck/st1012"
	"honnef.co/go/tools/stylecheck/st1016"
	"honnef.co/go/tools/stylecheck/st1017"
	"honnef.co/go/tools/stylecheck/st1018"
	"honnef.co/go/tools/stylecheck/st1019"
)

var styleChecks = []*analysis.Analyzer{
	st1001.Analyzer, st1003.Analyzer, st1005.Analyzer, st1006.Analyzer, st1008.Analyzer, st1011.Analyzer,
	st1012.Analyzer, st1016.Analyzer, st1017.Analyzer, st1018.Analyzer, st1019.Analyzer,
}

// What lint finds is a smell too. These are the lesser ones, which cost no points.
var smellChecks = []*analysis.Analyzer{
	sa1000.Analyzer, sa1012.Analyzer, sa2000.Analyzer, sa2001.Analyzer, sa2003.Analyzer, sa4001.Analyzer,
	sa4005.Analyzer, sa4008.Analyzer, sa4009.Analyzer, sa4013.Analyzer, sa4015.Analyzer, sa4016.Analyzer,
	sa4020.Analyzer, sa4021.Analyzer, sa4028.Analyzer, sa4029.Analyzer, sa5002.Analyzer, sa5003.Analyzer,
	sa5004.Analyzer, sa6000.Analyzer, sa9001.Analyzer, s1000.Analyzer, s1001.Analyzer, s1002.Analyzer,
	s1003.Analyzer, s1004.Analyzer, s1005.Analyzer, s1006.Analyzer, s1008.Analyzer, s1009.Analyzer,
	s1010.Analyzer, s1011.Analyzer, s1012.Analyzer, s1017.Analyzer, s1019.Analyzer, s1021.Analyzer,
	s1023.Analyzer, s1024.Analyzer, s1025.Analyzer, s1028.Analyzer, s1031.Analyzer, s1033.Analyzer,
	s1034.Analyzer, s1036.Analyzer, s1039.Analyzer, s1040.Analyzer,
}
