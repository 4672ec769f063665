<testsuites>
  <testsuite name="fedgap" tests="224" failures="0" errors="0" skipped="0" time="163.09">
    <testcase classname="experiment" name="experiment.balls.gap" time="0.46">
      <system-out>supported: Every interval lies on the claimed side (300 runs). Over these n, heterogeneity changes the gap by -0.0113 to -0.0055, and the risk by +0.0122 to +0.0397.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.balls.twin-reversed" time="0.0">
      <system-out>refuted: The whole interval is on the wrong side at n=100; n=200; n=400; n=500; n=700; n=900; n=1000 (300 runs).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.balls.risk" time="0.0">
      <system-out>supported: Every interval lies on the claimed side (300 runs).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.mnist-noise.gap" time="0.35">
      <system-out>supported: Every interval lies on the claimed side (100 runs). Over these n, heterogeneity changes the gap by -0.0205 to -0.0133, and the risk by +0.0045 to +0.0060.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.mnist-noise.twin-reversed" time="0.0">
      <system-out>refuted: The whole interval is on the wrong side at n=100; n=200; n=400; n=500; n=700; n=900; n=1000 (100 runs).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.mnist-noise.risk" time="0.0">
      <system-out>inconclusive: With 100 runs the interval straddles at n=100. If the means stayed as they are, about 220 runs would decide it, for the statement.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.balls.risk-bound" time="0.2">
      <system-out>supported: Every interval lies on the claimed side (100 runs). The bound is 0.247 (heterogeneous) and 0.315 (homogeneous), against risks of 0.074 and 0.019: at least 3.3 times as much. The order of the bounds need not be the order of the risks.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.balls.twin-no-information-term" time="0.0">
      <system-out>refuted: The whole interval is on the wrong side at heterogeneous, risk less the bound; homogeneous, risk less the bound (100 runs).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.balls.sensitivity" time="0.77">
      <system-out>refuted: Of 16 combinations, the effect holds in 4, vanishes in 8, reverses in 4 and is unresolved in 0 (1000 runs).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.balls.no-intercept" time="0.0">
      <system-out>supported: Every interval lies on the claimed side (1000 runs).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.balls.margin-reverses" time="0.0">
      <system-out>supported: Every interval lies on the claimed side (1000 runs).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.mnist-noise.sensitivity" time="1.03">
      <system-out>refuted: Of 64 combinations, the effect holds in 33, vanishes in 17, reverses in 8 and is unresolved in 6 (300 runs).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.mnist-noise.unit-pixels-reverse" time="0.0">
      <system-out>supported: Every interval lies on the claimed side (300 runs).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.mnist-noise.pixel-noise" time="0.0">
      <system-out>supported: Every interval lies on the claimed side (300 runs).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.mnist-noise.twin-no-effect" time="0.0">
      <system-out>refuted: The whole interval is on the wrong side at noise=features pixels=standardised n=100 loss=hinge penalty=0 intercept=true theta=1; noise=features pixels=unit n=100 loss=hinge penalty=0 intercept=true theta=1 (300 runs).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.ball.under-bounds" time="0.79">
      <system-out>supported: Every interval lies on the claimed side (100 runs). Every local model kept to the norm limit, with no intercept. The measured gaps run from -0.732 to -0.334. A negative gap is under any multiple of a bound, so this is a weak test.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.ball.twin-no-gap" time="0.0">
      <system-out>refuted: The whole interval is on the wrong side at n=100 K=30 r=1 theta=0; n=100 K=30 r=2 theta=0; n=100 K=30 r=3 theta=0; n=100 K=30 r=4 theta=0; n=100 K=30 r=5 theta=0; n=100 K=30 r=6 theta=0 (100 runs). Every local model kept to the norm limit, with no intercept. The measured gaps run from +0.012 to +0.015.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.ball.tiny-margin" time="0.26">
      <system-out>vacuous: The smallest bound is 1, and no gap can exceed 1. The measured gaps run from +0.009 to +0.011.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.ball.under-sharp-bound" time="2.01">
      <system-out>supported: Every interval lies on the claimed side (100 runs).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.gaussian.under-bounds" time="0.86">
      <system-out>supported: Every interval lies on the claimed side (100 runs). Every local model kept to the norm limit, with no intercept. The measured gaps run from -0.678 to -0.335. A negative gap is under any multiple of a bound, so this is a weak test.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.gaussian.twin-no-gap" time="0.0">
      <system-out>refuted: The whole interval is on the wrong side at n=100 K=30 r=1 theta=0; n=100 K=30 r=2 theta=0; n=100 K=30 r=3 theta=0; n=100 K=30 r=4 theta=0; n=100 K=30 r=5 theta=0; n=100 K=30 r=6 theta=0 (100 runs). Every local model kept to the norm limit, with no intercept. The measured gaps run from +0.012 to +0.015.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.ball.extremes" time="0.41">
      <system-out>supported: Every interval lies on the claimed side (400 runs). At K=6, r=1 less r=M is -0.0090 ± 0.0015 in the gap and +0.0566 ± 0.0052 in the risk (95% intervals).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.ball.ordered" time="1.72">
      <system-out>inconclusive: With 400 runs the interval straddles at K=6, r=1 to 2; K=6, r=2 to 3; K=6, r=4 to 5; K=6, r=5 to 6; K=12, r=1 to 2; K=12, r=3 to 4; K=12, r=4 to 5; K=12, r=5 to 6; K=30, r=1 to 2; K=30, r=2 to 3; K=30, r=3 to 4; K=30, r=4 to 5; K=30, r=5 to 6. If the means stayed as they are, about 25,000 runs would decide it, against the statement. At K=6, r=1 less r=M is -0.0090 ± 0.0015 in the gap and +0.0566 ± 0.0052 in the risk (95% intervals). At K=12, r=1 less r=M is -0.0029 ± 0.0009 in the gap and +0.0495 ± 0.0048 in the risk (95% intervals). At K=30, r=1 less r=M is -0.0010 ± 0.0005 in the gap and +0.0427 ± 0.0041 in the risk (95% intervals).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.ball.scaling" time="0.0">
      <system-out>supported: Every interval lies on the claimed side (400 runs). The gap falls from 0.0611 to 0.0151, as K to the power -0.87. Bound (e) goes as 1/K, and the pooled bound (f) as 1/sqrt(K).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.ball.twin-quadratic" time="0.0">
      <system-out>refuted: The whole interval is on the wrong side at K=30, less the extrapolated gap (400 runs). The gap falls from 0.0611 to 0.0151, as K to the power -0.87. Bound (e) goes as 1/K, and the pooled bound (f) as 1/sqrt(K).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.gaussian.extremes" time="0.32">
      <system-out>supported: Every interval lies on the claimed side (400 runs). At K=6, r=1 less r=M is -0.0126 ± 0.0018 in the gap and +0.0445 ± 0.0066 in the risk (95% intervals).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.gaussian.ordered" time="1.79">
      <system-out>inconclusive: With 400 runs the interval straddles at K=6, r=1 to 2; K=6, r=2 to 3; K=6, r=4 to 5; K=6, r=5 to 6; K=12, r=1 to 2; K=12, r=2 to 3; K=12, r=4 to 5; K=12, r=5 to 6; K=30, r=1 to 2; K=30, r=2 to 3; K=30, r=3 to 4; K=30, r=4 to 5; K=30, r=5 to 6. If the means stayed as they are, about 3,300 runs would decide it, against the statement. At K=6, r=1 less r=M is -0.0126 ± 0.0018 in the gap and +0.0445 ± 0.0066 in the risk (95% intervals). At K=12, r=1 less r=M is -0.0071 ± 0.0012 in the gap and +0.0452 ± 0.0068 in the risk (95% intervals). At K=30, r=1 less r=M is -0.0022 ± 0.0007 in the gap and +0.0486 ± 0.0063 in the risk (95% intervals).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.gaussian.scaling" time="0.0">
      <system-out>supported: Every interval lies on the claimed side (400 runs). The gap falls from 0.0598 to 0.0166, as K to the power -0.80. Bound (e) goes as 1/K, and the pooled bound (f) as 1/sqrt(K).</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.random-setups" time="9.51">
      <system-out>supported: Every interval lies on the claimed side (24 runs). Every local model kept to the norm limit, with no intercept. The measured gaps run from -0.889 to -0.026. In 15 more cells every bound is vacuous.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.overlap.twin-random-setups" time="0.03">
      <system-out>refuted: The gap's whole interval is above the bound on 104 of 200 setups. On the witness it is 0.260, against 0.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.mnist-labels.gap" time="0.19">
      <system-out>inconclusive: With 10 runs the interval straddles at n=576, alpha=0; n=576, alpha=0.1; n=576, alpha=0.2; n=576, alpha=0.3; n=576, alpha=0.4. If the means stayed as they are, about 260 runs would decide it, against the statement. Reduced size: 576 images a client, 300 rounds and 10 runs, on CPU; the paper has about 5,900 images a client and 300 rounds.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.mnist-labels.twin-large-effect" time="0.0">
      <system-out>refuted: The whole interval is on the wrong side at n=576, alpha=0; n=576, alpha=0.1; n=576, alpha=0.2; n=576, alpha=0.3; n=576, alpha=0.4 (10 runs). Reduced size: 576 images a client, 300 rounds and 10 runs, on CPU; the paper has about 5,900 images a client and 300 rounds.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.mnist-labels.cross-entropy-gap" time="0.0">
      <system-out>inconclusive: With 10 runs the interval straddles at n=576, alpha=0; n=576, alpha=0.1; n=576, alpha=0.2; n=576, alpha=0.3; n=576, alpha=0.4. If the means stayed as they are, about 29 runs would decide it, against the statement. Reduced size: 576 images a client, 300 rounds and 10 runs, on CPU; the paper has about 5,900 images a client and 300 rounds.</system-out>
    </testcase>
    <testcase classname="experiment" name="experiment.mnist-labels.learns" time="0.0">
      <system-out>supported: Every interval lies on the claimed side (10 runs). Reduced size: 576 images a client, 300 rounds and 10 runs, on CPU; the paper has about 5,900 images a client and 300 rounds.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.floats.accuracy" time="4.17">
      <system-out>holds: No counterexample among 3005 instances.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.floats.accuracy.twin-naive" time="0.76">
      <system-out>refuted: Fails on 805 of 3005 instances. On the witness, 2.68715e-138 &gt; 1.16537e-170 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.floats.shape" time="0.3">
      <system-out>holds: No counterexample among 3005 instances.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.floats.shape.twin-factor" time="0.3">
      <system-out>refuted: Fails on 102 of 3005 instances. On the witness, 3.72657e-22 &gt; 3.68967e-22 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.floats.inverse-safe" time="4.32">
      <system-out>holds: No counterexample among 2027 instances.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.floats.inverse-safe.twin-lowered" time="3.35">
      <system-out>refuted: Fails on 1981 of 2027 instances. On the witness, 4.1359e-25 &gt; 2.16101e-25 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.floats.inverse-close" time="4.45">
      <system-out>holds: No counterexample among 2816 instances.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.a.bits" time="0.69">
      <system-out>proved: The checker replayed the certificate: every step checks (62 in all).</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.a.nats" time="0.72">
      <system-out>proved: The checker replayed the certificate: every step checks (56 in all).</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.a.nats.twin-factor" time="0.02">
      <system-out>refuted: At x = 3/5, y = 2/5, the side that should be larger is 0.04027102710 and the other is 101/2500, a difference of -0.0001289728986.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.b.bits" time="0.05">
      <system-out>proved: The checker replayed the certificate: every step checks (8 in all).</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.b.nats" time="0.04">
      <system-out>proved: The checker replayed the certificate: every step checks (8 in all).</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.b.nats.twin-no-ln2" time="0.0">
      <system-out>refuted: At x = 1/2, the side that should be larger is 0.4315231087 and the other is 1/2, a difference of -0.06847689132.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.c.bits" time="0.48">
      <system-out>proved: The checker replayed the certificate: every step checks (42 in all).</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.c.nats" time="0.38">
      <system-out>proved: The checker replayed the certificate: every step checks (42 in all).</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.c.nats.twin-below" time="0.02">
      <system-out>refuted: At x = 1, y = 1, z = 0, the side that should be larger is -1.386294361 and the other is 0, a difference of -1.386294361.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.d.bits" time="0.15">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.d.nats" time="0.11">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.d.nats.twin-tilted" time="0.04">
      <system-out>refuted: Is the Hessian's determinant at least 0? At x = 1/2, y = 1/2, the side that should be larger is -401/10000 and the other is 0, a difference of -401/10000.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.e.bits" time="0.18">
      <system-out>proved: The checker replayed the certificate: every step checks (25 in all).</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.e.nats" time="0.17">
      <system-out>proved: The checker replayed the certificate: every step checks (24 in all).</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.e.nats.twin-no-ln2" time="0.01">
      <system-out>refuted: At x = 2/5, y = 1/3, the side that should be larger is 1/3 and the other is 2/5, a difference of -1/15.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.f.bits" time="2.16">
      <system-out>proved: The checker replayed the certificate: every step checks (102 in all).</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.f.nats" time="1.91">
      <system-out>proved: The checker replayed the certificate: every step checks (101 in all).</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.f.nats.twin-factor" time="0.05">
      <system-out>refuted: At c = 1/4, x = 9/10, y = 1/2, the side that should be larger is 0.8863961031 and the other is 9/10, a difference of -0.01360389693.</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.g.bits" time="1.56">
      <system-out>proved: The checker replayed the certificate: every step checks (83 in all).</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.g.nats" time="0.93">
      <system-out>proved: The checker replayed the certificate: every step checks (83 in all).</system-out>
    </testcase>
    <testcase classname="hd" name="hd.lemma1.g.nats.twin-beyond" time="0.06">
      <system-out>refuted: At a = 1/2, b = 13/25, t = 1/50, the side that should be larger is -1.285656068e-6 and the other is 0, a difference of -1.285656068e-6.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-1" time="19.04">
      <system-out>holds: No counterexample among 2620 instances.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-1.twin-halved" time="0.02">
      <system-out>refuted: Fails on 296 of 2620 instances. On the witness, 1 &gt; 0.588705 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-1.twin-pooled" time="0.04">
      <system-out>refuted: Fails on 1 of 2620 instances. On the witness, 0.5 &gt; 0.480676 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-1.derivation" time="0.27">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-3" time="0.55">
      <system-out>holds: No counterexample among 2620 instances.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-3.twin-no-distortion" time="0.03">
      <system-out>refuted: Fails on 605 of 2620 instances. On the witness, 0.75 &gt; 0 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-3.twin-halved" time="0.03">
      <system-out>refuted: Fails on 731 of 2620 instances. On the witness, 1 &gt; 0.588705 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-3.per-client" time="0.02">
      <system-out>holds: No counterexample among 2620 instances.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.identity.prior-infimum" time="3.06">
      <system-out>holds: No counterexample among 306 instances.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.identity.prior-infimum.twin-any-prior" time="0.94">
      <system-out>refuted: Fails on 306 of 306 instances. On the witness, 0.475124 &gt; 0.471123 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.identity.one-client" time="0.15">
      <system-out>holds: No counterexample among 96 instances.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.identity.one-client.twin-constant" time="0.04">
      <system-out>refuted: Fails on 86 of 96 instances. On the witness, 1.03972 &gt; 0.51986 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.identity.no-compression" time="0.46">
      <system-out>holds: No counterexample among 306 instances.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.identity.no-compression.twin-reversed" time="0.0">
      <system-out>refuted: Fails on 149 of 306 instances. On the witness, 0.460639 &gt; 0.26595 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-1.rate" time="0.02">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-3.rate" time="0.03">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-2.printed" time="0.0">
      <system-out>refuted: With chance at least 1, above delta = 0.05, the left side is at least 0.999 and the bound is 0.972636, in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-2.fixed-priors" time="6.56">
      <system-out>holds: No counterexample among 805 instances. The ratio is the exact 1 - delta quantile of the left side over the bound, for delta from 0.5 to 1e-6. Each prior is its client's posterior, averaged over the symmetry.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-2.repaired" time="0.09">
      <system-out>holds: No counterexample among 805 instances. The ratio is the exact 1 - delta quantile of the left side over the bound, for delta from 0.5 to 1e-6. Each prior is its client's posterior, averaged over the symmetry.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-2.twin-halved" time="0.06">
      <system-out>refuted: Fails on 3 of 405 instances. On the witness, 1 &gt; 0.5 in ball arithmetic. Those are the chance that the bound fails, and delta. The ratio is the exact 1 - delta quantile of the left side over the bound, for delta from 0.5 to 1e-6. Each prior is its client's posterior, averaged over the symmetry.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-2.twin-no-divergence" time="0.05">
      <system-out>refuted: Fails on 3 of 405 instances. On the witness, 1 &gt; 0.5 in ball arithmetic. Those are the chance that the bound fails, and delta. The ratio is the exact 1 - delta quantile of the left side over the bound, for delta from 0.5 to 1e-6. Each prior is its client's posterior, averaged over the symmetry.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-2.twin-no-confidence" time="0.04">
      <system-out>refuted: Fails on 25 of 405 instances. On the witness, 4.70419e-05 &gt; 1e-06 in ball arithmetic. Those are the chance that the bound fails, and delta. The ratio is the exact 1 - delta quantile of the left side over the bound, for delta from 0.5 to 1e-6. Each prior is its client's posterior, averaged over the symmetry.</system-out>
    </testcase>
    <testcase classname="cmi" name="cmi.theorem-2.derivation" time="0.05">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-4" time="0.01">
      <system-out>holds: No counterexample among 607 instances.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-4.twin-no-constant" time="0.01">
      <system-out>refuted: Fails on 6 of 607 instances. On the witness, 277.259 &gt; 274.037 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-4.sharp" time="0.03">
      <system-out>holds: No counterexample among 2620 instances.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-4.sharp.twin-no-information" time="0.02">
      <system-out>refuted: Fails on 178 of 2620 instances. On the witness, 277.259 &gt; 3.22215 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-4.sharp.twin-smaller-constant" time="0.02">
      <system-out>refuted: Fails on 7 of 2620 instances. On the witness, 1.38629 &gt; 1.37624 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-4.constant" time="0.45">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.printed" time="0.09">
      <system-out>refuted: Fails on 75 of 2620 instances. On the witness, 1 &gt; 0.706185 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.from-4" time="0.02">
      <system-out>holds: No counterexample among 1419 instances.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.repaired" time="0.03">
      <system-out>holds: No counterexample among 2620 instances.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.twin-no-distortion" time="0.05">
      <system-out>refuted: Fails on 158 of 2620 instances. On the witness, 0.75 &gt; 0 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.twin-no-constant" time="0.07">
      <system-out>refuted: Fails on 85 of 2620 instances. On the witness, 1 &gt; 0.706185 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.equation-97" time="0.24">
      <system-out>vacuous: From n = 4 the bound on the risk is 1, the most that a risk can be.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.square-root" time="0.57">
      <system-out>holds: No counterexample among 2620 instances.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.square-root.twin-halved" time="0.03">
      <system-out>refuted: Fails on 195 of 2620 instances. On the witness, 1 &gt; 0.588705 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.square-root.derivation" time="0.19">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.realisable" time="0.01">
      <system-out>holds: No counterexample among 275 instances.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.realisable.twin-nats" time="0.02">
      <system-out>refuted: Fails on 1 of 275 instances. On the witness, 0.3 &gt; 0.261001 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.realisable.derivation" time="0.16">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.lemma-2.printed" time="0.04">
      <system-out>refuted: With n ones and n zeros the expectation is above n for every n from 10 to 32: 15.9558 at n = 10, and 32.174 at n = 32, in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.lemma-2.bits" time="0.11">
      <system-out>refuted: With n ones and n zeros the expectation is above n for every n from 33 to 60: 1.27984e+10 at n = 33, and 2.70396e+17 at n = 60, in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.lemma-2.repaired" time="0.57">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.lemma-2.twin-smaller" time="0.0">
      <system-out>refuted: At n = 1, 4 against 3.999996, in balls.</system-out>
    </testcase>
    <testcase classname="js" name="js.lemma-2.from-33" time="0.25">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.lemma-2.twin-from-32" time="0.0">
      <system-out>refuted: At n = 32, 32.173969 against 32, in balls.</system-out>
    </testcase>
    <testcase classname="js" name="js.lemma-2.one-sided" time="0.18">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.lemma-2.twin-one-sided-from-6" time="0.0">
      <system-out>refuted: At n = 6, 6.3457468 against 6, in balls.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.rate" time="0.2">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-5.against-theorem-1" time="0.06">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-6.printed" time="0.0">
      <system-out>refuted: With chance at least 0.990045, above delta = 0.05, the left side is at least 13.8629 and the bound is 5.29832, in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-6.fixed-priors" time="0.28">
      <system-out>holds: No counterexample among 405 instances. The ratio is the exact 1 - delta quantile of the left side over the bound, for delta from 0.5 to 1e-6. Each prior is its client's posterior, averaged over the symmetry.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-6.repaired" time="0.29">
      <system-out>holds: No counterexample among 805 instances. The ratio is the exact 1 - delta quantile of the left side over the bound, for delta from 0.5 to 1e-6. Each prior is its client's posterior, averaged over the symmetry.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-6.twin-halved" time="0.08">
      <system-out>refuted: Fails on 72 of 405 instances. On the witness, 1 &gt; 0.5 in ball arithmetic. Those are the chance that the bound fails, and delta. The ratio is the exact 1 - delta quantile of the left side over the bound, for delta from 0.5 to 1e-6. Each prior is its client's posterior, averaged over the symmetry.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-6.twin-no-divergence" time="0.07">
      <system-out>refuted: Fails on 3 of 405 instances. On the witness, 1 &gt; 0.5 in ball arithmetic. Those are the chance that the bound fails, and delta. The ratio is the exact 1 - delta quantile of the left side over the bound, for delta from 0.5 to 1e-6. Each prior is its client's posterior, averaged over the symmetry.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-6.twin-no-constant" time="0.06">
      <system-out>refuted: Fails on 3 of 405 instances. On the witness, 1 &gt; 0.5 in ball arithmetic. Those are the chance that the bound fails, and delta. The ratio is the exact 1 - delta quantile of the left side over the bound, for delta from 0.5 to 1e-6. Each prior is its client's posterior, averaged over the symmetry.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-6.twin-no-confidence" time="0.12">
      <system-out>refuted: Fails on 146 of 405 instances. On the witness, 0.00860592 &gt; 0.001 in ball arithmetic. Those are the chance that the bound fails, and delta. The ratio is the exact 1 - delta quantile of the left side over the bound, for delta from 0.5 to 1e-6. Each prior is its client's posterior, averaged over the symmetry.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-6.one-sided" time="0.31">
      <system-out>holds: No counterexample among 805 instances. The ratio is the exact 1 - delta quantile of the left side over the bound, for delta from 0.5 to 1e-6. Each prior is its client's posterior, averaged over the symmetry.</system-out>
    </testcase>
    <testcase classname="js" name="js.theorem-6.printed-range" time="0.07">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.explicit" time="3.99">
      <system-out>holds: No counterexample among 319 instances.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.explicit.twin-no-centre" time="0.33">
      <system-out>refuted: Fails on 53 of 279 instances. On the witness, 0.1764 &gt; 1.14511e-299 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.explicit.twin-no-radius" time="0.22">
      <system-out>refuted: Fails on 216 of 505 instances. On the witness, 0.661196 &gt; 1.14511e-299 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.explicit.twin-all-points" time="0.03">
      <system-out>refuted: Fails on 80 of 428 instances. On the witness, 0.661196 &gt; 0.126491 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.explicit.gaussian-radius" time="1.05">
      <system-out>holds: No counterexample among 252 instances.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-9" time="6.26">
      <system-out>holds: No counterexample among 246 instances.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-9.twin-no-radius" time="9.45">
      <system-out>refuted: Fails on 37 of 602 instances. On the witness, 0.71 &gt; 0.200001 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.sharp" time="2.31">
      <system-out>holds: No counterexample among 367 instances.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.sharp.twin-no-rate" time="0.01">
      <system-out>refuted: Fails on 382 of 602 instances. On the witness, 0.837969 &gt; 0.00695341 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.figure-3" time="0.37">
      <system-out>holds: No counterexample among 10 instances. Which explicit bound is the smallest: (e) per-client Rademacher at 17 of the points; (d) no vector at 3 of the points.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.figure-4" time="0.53">
      <system-out>holds: No counterexample among 25 instances. Which explicit bound is the smallest: (d) no vector at 18 of the points; (e) per-client Rademacher at 7 of the points.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.figure-5" time="0.8">
      <system-out>holds: No counterexample among 25 instances. Which explicit bound is the smallest: (e) per-client Rademacher at 19 of the points; (d) no vector at 6 of the points.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.figure-6" time="0.27">
      <system-out>holds: No counterexample among 10 instances. Which explicit bound is the smallest: (e) per-client Rademacher at 19 of the points; (d) no vector at 1 of the points.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.figures.explicit" time="0.0">
      <system-out>holds: No counterexample among 240 instances.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.figures.explicit.twin-reversed" time="0.0">
      <system-out>refuted: Fails on 240 of 240 instances. On the witness, 2.3775 &gt; 0.442152 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.equation-40" time="0.06">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.equation-40.property" time="2.33">
      <system-out>holds: No counterexample among 1001 instances.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.equation-40.property.twin-reversed" time="0.16">
      <system-out>refuted: Fails on 1001 of 1001 instances. On the witness, 2.76934e+06 &gt; 2.65967e+06 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.equation-41" time="0.06">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.equation-41.property" time="0.18">
      <system-out>holds: No counterexample among 1001 instances.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.equation-41.property.twin-reversed" time="0.18">
      <system-out>refuted: Fails on 1001 of 1001 instances. On the witness, 6.18792e+08 &gt; 6.18719e+08 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.theorem-7" time="0.12">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.theorem-7.property" time="2.74">
      <system-out>holds: No counterexample among 592 instances.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.theorem-7.property.twin-unconditional" time="0.39">
      <system-out>refuted: Fails on 1 of 1986 instances. On the witness, 4.81188 &gt; 2.38691 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.theorem-7.opposite-centres" time="0.01">
      <system-out>refuted: On the witness, 0.0693677 &gt; 0.048856 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.theorem-8" time="0.07">
      <system-out>refuted: On the witness, 0.0364882 &gt; 0.00381748 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.equation-33" time="0.04">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.ordering.equation-33.printed" time="0.12">
      <system-out>refuted: On the witness, 0.0607798 &gt; 0.00424447 in ball arithmetic. The steps show that no hidden constant repairs it.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.setups" time="0.27">
      <system-out>holds: It agrees with an exact maximum flow in all 1320 cases.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.setups.twin-divisible" time="0.0">
      <system-out>refuted: Wrong in 87 of the 1320 cases with M &lt;= 10 and K &lt;= 30. On the witness, an exact maximum flow places 19/20 of the clients' weight.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.setups.shares" time="0.0">
      <system-out>refuted: With totals of 1/M, an exact maximum flow places 1/10 of the clients' weight.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.setups.always-exist" time="0.0">
      <system-out>refuted: Wrong in 256 of the 1320 cases with M &lt;= 10 and K &lt;= 30. On the witness, an exact maximum flow places 13/15 of the clients' weight.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.setups.ball" time="0.31">
      <system-out>holds: No counterexample among 400 instances.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.setups.ball.printed" time="0.0">
      <system-out>refuted: On the witness, 2 &gt; 1.5 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.chernoff" time="0.21">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.chernoff.exact" time="0.87">
      <system-out>holds: No counterexample among 1001 instances.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.chernoff.exact.twin-squared" time="0.14">
      <system-out>refuted: Fails on 132 of 1001 instances. On the witness, 0.00166973 &gt; 0.000399674 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.norm" time="0.05">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.norm.printed" time="0.0">
      <system-out>refuted: On the witness, 1.17845e-08 &gt; 1.51651e-09 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.product" time="0.04">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.product.printed" time="0.0">
      <system-out>refuted: On the witness, 7.71003e-07 &gt; 4.65588e-09 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.budget" time="0.0">
      <system-out>refuted: On the witness, 0.0018321 &gt; 3.55756e-05 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.slab" time="0.48">
      <system-out>holds: No counterexample among 1001 instances.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.slab.twin-squared" time="0.05">
      <system-out>refuted: Fails on 718 of 1001 instances. On the witness, 0.0910921 &gt; 0.0580517 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.slab.printed" time="0.0">
      <system-out>refuted: On the witness, 0.042814 &gt; 1.5682e-34 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.gaussian" time="0.07">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.tail.gaussian.printed" time="0.0">
      <system-out>refuted: On the witness, 0.957754 &gt; 0.955997 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.radius-density" time="0.03">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.radius-density.printed" time="0.01">
      <system-out>refuted: On the witness, 1 &gt; 0.5 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-7" time="1.11">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-7.printed" time="0.06">
      <system-out>refuted: On the witness, 0 &gt; -6.15924 in ball arithmetic. The steps show that no hidden constant repairs it.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-8" time="0.14">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-8.any-norm" time="0.03">
      <system-out>refuted: On the witness, 0.123047 &gt; 0.00126118 in ball arithmetic. The steps show that no hidden constant repairs it.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-8.one-point" time="0.0">
      <system-out>refuted: On the witness, 0.5 &gt; 0 in ball arithmetic. The steps show that no hidden constant repairs it.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-8.grid" time="0.0">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.equation-157" time="0.0">
      <system-out>refuted: On the witness, 0.693147 &gt; 0.405465 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.equation-158" time="0.07">
      <system-out>refuted: On the witness, 3.13462 &gt; 0.0244311 in ball arithmetic. The steps show that no hidden constant repairs it.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.equation-33" time="0.0">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.equation-40" time="0.11">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.equation-40.printed" time="0.35">
      <system-out>refuted: On the witness, 0.0364882 &gt; 0.000736007 in ball arithmetic. The steps show that no hidden constant repairs it.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-9.printed" time="0.03">
      <system-out>vacuous: The budget is above the largest value of h_D, so the inverse is 1.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-9.corollary" time="0.11">
      <system-out>refuted: On the witness, 0.999747 &gt; 0.00711983 in ball arithmetic. The steps show that no hidden constant repairs it.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-9.shift" time="0.0">
      <system-out>refuted: On the witness, 0 &gt; -0.000284605 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-9.realisable" time="0.26">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.theorem-10" time="0.34">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.equation-184" time="0.0">
      <system-out>refuted: On the witness, 0.00562341 &gt; 3.16228e-05 in ball arithmetic. The steps show that no hidden constant repairs it.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.equation-41" time="0.05">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.equations-42-43" time="0.81">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.rates" time="0.62">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="svm" name="svm.gaussian.share" time="0.09">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.wasserstein" time="9.35">
      <system-out>holds: No counterexample among 1164 instances.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.wasserstein.twin-halved" time="0.01">
      <system-out>refuted: Fails on 111 of 164 instances. On the witness, 0.666667 &gt; 0.333333 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.wasserstein.variants" time="1.01">
      <system-out>holds: No counterexample among 1164 instances.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.wasserstein.variants.twin-whole-supersample" time="0.0">
      <system-out>refuted: Fails on 1 of 1 instances. On the witness, 0.5 &gt; 0 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.wasserstein.ordering" time="0.01">
      <system-out>holds: No counterexample among 1164 instances.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.wasserstein.ordering.twin-reversed" time="0.01">
      <system-out>refuted: Fails on 92 of 164 instances. On the witness, 0.317904 &gt; 0.0170116 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.cmi" time="0.88">
      <system-out>holds: No counterexample among 1164 instances.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.cmi.twin-halved" time="0.0">
      <system-out>refuted: Fails on 38 of 164 instances. On the witness, 0.647059 &gt; 0.458748 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.cmi.chain" time="0.82">
      <system-out>holds: No counterexample among 1164 instances.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.cmi.chain.twin-reversed" time="0.03">
      <system-out>refuted: Fails on 73 of 164 instances. On the witness, 0.365117 &gt; 0.330674 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.cmi.chain.twin-any-metric" time="0.0">
      <system-out>refuted: Fails on 7 of 164 instances. On the witness, 5 &gt; 0.832555 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.telescoping" time="0.01">
      <system-out>holds: No counterexample among 1164 instances.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.telescoping.twin-top-layer-dropped" time="0.0">
      <system-out>refuted: Fails on 86 of 164 instances. On the witness, 0.5 &gt; 0 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.participation-gap" time="0.27">
      <system-out>holds: No counterexample among 162 instances.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.participation-gap.twin-training-points" time="0.0">
      <system-out>refuted: Fails on 131 of 162 instances. On the witness, 0.666667 &gt; 0 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.fixed-clients" time="2.24">
      <system-out>holds: No counterexample among 241 instances.</system-out>
    </testcase>
    <testcase classname="tree" name="tree.fixed-clients.twin-random-clients" time="0.0">
      <system-out>refuted: Fails on 1 of 1 instances. On the witness, 0.5 &gt; 0 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="dp" name="dp.step-constants" time="0.13">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="dp" name="dp.any-delta" time="6.42">
      <system-out>holds: No counterexample among 803 instances.</system-out>
    </testcase>
    <testcase classname="dp" name="dp.any-delta.twin-product-of-all" time="0.0">
      <system-out>refuted: Fails on 1 of 3 instances. On the witness, 0.0909461 &gt; 0.031447 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="dp" name="dp.any-delta.twin-delta-ignored" time="0.0">
      <system-out>refuted: Fails on 1 of 3 instances. On the witness, 0.5 &gt; 0 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="dp" name="dp.pure" time="0.01">
      <system-out>holds: No counterexample among 680 instances.</system-out>
    </testcase>
    <testcase classname="dp" name="dp.pure.twin-halved" time="0.0">
      <system-out>refuted: Fails on 1 of 2 instances. On the witness, 0.333333 &gt; 0.166667 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="dp" name="dp.pure.attained" time="0.0">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="dp" name="dp.mnist" time="3.67">
      <system-out>supported: Every interval lies on the claimed side (5600 runs).</system-out>
    </testcase>
    <testcase classname="dp" name="dp.mnist.twin-no-noise" time="0.0">
      <system-out>refuted: The whole interval is on the wrong side at gap / bound, epsilon=0.25 (5600 runs).</system-out>
    </testcase>
    <testcase classname="glm" name="glm.closed-forms" time="0.25">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="glm" name="glm.limit-ratio" time="0.07">
      <system-out>proved: Every step was checked by exact algebra or ball arithmetic.</system-out>
    </testcase>
    <testcase classname="glm" name="glm.wasserstein" time="1.57">
      <system-out>holds: No counterexample among 602 instances.</system-out>
    </testcase>
    <testcase classname="glm" name="glm.wasserstein.twin-halved" time="0.0">
      <system-out>refuted: Fails on 373 of 602 instances. On the witness, 2251.13 &gt; 1136.88 in ball arithmetic.</system-out>
    </testcase>
    <testcase classname="glm" name="glm.monte-carlo" time="13.2">
      <system-out>supported: Every interval lies on the claimed side (6400000 runs).</system-out>
    </testcase>
    <testcase classname="glm" name="glm.monte-carlo.twin-independent-leaves" time="0.0">
      <system-out>refuted: The whole interval is on the wrong side at relative error, gap, branching=4,3 sigma=1,2 d=1 loss=distance (6400000 runs).</system-out>
    </testcase>
  </testsuite>
</testsuites>
