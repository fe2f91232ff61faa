class A_API A{int fee(int kg){if (kg > 9) return kg + 1;
else log(kg);
return 0;
}
}
;
const a = (b) = > b < 1;
