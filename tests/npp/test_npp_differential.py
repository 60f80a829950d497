"""Our results against the real NPP's, on the GPU and on the host. npp_compare.py does the same."""

import pytest

from npp_calls import declared, nvidias, ours
from npp_cases import case_of, maker_of
from npp_compare import TRIALS, difference

FAMILIES = sorted({function.family for function in declared().values() if maker_of(function)})


@pytest.mark.parametrize("family", FAMILIES)
def test_results_agree_with_npp(on_gpu, on_host, family):
    if not nvidias():
        pytest.skip("NPP is not installed")
    faults = []
    for function in (f for f in declared().values() if f.family == family and maker_of(f)):
        for trial in range(TRIALS):
            case = case_of(function, trial)
            theirs = on_gpu.call(nvidias(), function, case.arguments)
            for memory in () if case.defect else (on_gpu, on_host):
                mine = memory.call(ours(), function, case.arguments, with_context=trial % 2)
                if fault := difference(case, mine, theirs):
                    faults.append(f"{function.name}, trial {trial}, {memory}: {fault}")
    assert not faults, "\n".join(faults)
