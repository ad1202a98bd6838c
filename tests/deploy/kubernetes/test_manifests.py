import copy
import json

import pytest

ANALYZERS = ["assay-python", "assay-java", "assay-go"]
JOB = "assay-score"


def pod(name, template):
    metadata = {"name": name, "labels": template["metadata"]["labels"]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}


@pytest.fixture(scope="module")
def pods(cluster, templates):
    """The level is enforced on pods alone, so each template becomes one."""
    made = {}
    for name, template in templates.items():
        admitted = cluster.kubectl("create", "-f-", "--output=json", given=pod(name, template))
        made[name] = json.loads(admitted)
    return made


@pytest.fixture
def selected(cluster, pods):
    """The pods that the server finds for a label selector."""

    def selected(selector):
        terms = [f"{key}={value}" for key, value in selector.get("matchLabels", {}).items()]
        terms += (
            f"{term['key']} {term['operator'].lower()} ({','.join(term['values'])})"
            for term in selector.get("matchExpressions", [])
        )
        found = cluster.kubectl("get", "pods", f"--selector={','.join(terms)}", "--output=name")
        return {line.removeprefix("pod/") for line in found.split()}

    return selected


def test_every_pod_is_admitted_with_no_token_and_a_read_only_root(pods):
    assert set(pods) == {*ANALYZERS, JOB}
    for spec in (admitted["spec"] for admitted in pods.values()):
        assert not [volume for volume in spec["volumes"] if "projected" in volume]
        for container in spec["containers"] + spec.get("initContainers", []):
            assert container["securityContext"]["readOnlyRootFilesystem"]
            assert {"cpu", "memory"} <= set(container["resources"]["limits"])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"privileged": True, "allowPrivilegeEscalation": True}, "privileged"),
        ({"runAsUser": 0}, "runAsUser=0"),  # The baseline level would allow this one.
    ],
)
def test_a_pod_with_more_rights_is_refused(cluster, templates, change, complaint):
    template = copy.deepcopy(templates["assay-go"])
    template["spec"]["containers"][0]["securityContext"] |= change
    refusal = cluster.attempt("create", "-f-", given=pod("greedy", template))
    assert refusal.returncode
    assert f'violates PodSecurity "restricted:latest": {complaint}' in refusal.stderr


@pytest.mark.parametrize("name", ANALYZERS)
def test_each_analyzers_objects_are_about_its_own_pods(cluster, pods, selected, name):
    spec = pods[name]["spec"]
    assert {each["image"] for each in spec["containers"] + spec["initContainers"]} == {name}
    service = cluster.get("service", name)["spec"]
    assert service["clusterIP"] == "None"
    assert selected({"matchLabels": service["selector"]}) == {name}
    assert selected(cluster.get("deployment", name)["spec"]["selector"]) == {name}
    assert selected(cluster.get("poddisruptionbudget", name)["spec"]["selector"]) == {name}
    assert selected(cluster.get("networkpolicy", name)["spec"]["podSelector"]) == {name}
    assert cluster.get("hpa", name)["spec"]["scaleTargetRef"]["name"] == name


def test_the_policies_let_the_job_alone_call_the_analyzers(cluster, selected):
    def peers(policy, direction, side):
        rules = cluster.get("networkpolicy", policy)["spec"][direction]
        (rule,) = (rule for rule in rules if rule["ports"][0]["port"] == 7700)
        (peer,) = rule[side]
        return selected(peer["podSelector"])

    assert selected(cluster.get("networkpolicy", JOB)["spec"]["podSelector"]) == {JOB}
    assert peers(JOB, "egress", "to") == set(ANALYZERS)
    for name in ANALYZERS:
        assert peers(name, "ingress", "from") == {JOB}


def test_applying_again_keeps_the_autoscalers_count(cluster):
    cluster.kubectl("scale", "deployment/assay-go", "--replicas=5")
    cluster.apply_all()
    assert cluster.get("deployment", "assay-go")["spec"]["replicas"] == 5


def test_an_analyzer_has_time_to_drain(templates):
    spec = templates["assay-java"]["spec"]
    flags = dict(flag.split("=") for flag in spec["containers"][0]["args"])
    assert float(flags["--drain-seconds"]) < spec["terminationGracePeriodSeconds"]
